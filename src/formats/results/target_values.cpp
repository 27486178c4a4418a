#include "formats/results/target_values.hpp"

#include <algorithm>

namespace rsa {

std::size_t TargetShape::sample_bytes() const {
  std::size_t bytes = 0;
  for_each_field([&]<class T>(std::vector<T> BucketResult::* /*field*/, std::size_t count) {
    bytes += count * sizeof(T);
  });
  return bytes;
}

TargetShape target_shape(const Result& study) {
  const std::size_t members = study.method.target_models.size();
  if (members == 0) return {};
  return {.bounds = members > 1 ? 2U : 0U,
          .resampled = members > 1 ? 3U : 1U,
          .replicates = study.method.bootstrap,
          .scored = study.models.size() - members};
}

std::vector<std::size_t> scored_models(const Result& study) {
  const std::vector<std::size_t>& members = study.method.target_models;
  std::vector<std::size_t> scored;
  for (std::size_t model = 0; model < study.models.size() && !members.empty(); ++model) {
    if (!std::ranges::binary_search(members, model)) scored.push_back(model);
  }
  return scored;
}

}  // namespace rsa
