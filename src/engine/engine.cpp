#include "engine/engine.hpp"

#include <numeric>

namespace rsa {

Comparison Engine::compare(const SampleRows& sample) {
  std::vector<std::size_t> all(study_.models.size());
  std::iota(all.begin(), all.end(), 0);
  if (study_.resident() == all.size()) return compare_models(sample, all);

  // An RSM's ranks do not depend on the company it is in, so the parts fit together exactly.
  Comparison whole{PairSums(all.size()), std::vector<RowFacts>(all.size())};
  const std::size_t block = study_.resident() / 2;
  for (std::size_t first = 0; first + block < all.size(); first += block) {
    for (std::size_t second = first + block; second < all.size(); second += block) {
      std::vector<std::size_t> models(&all[first], &all[first] + block);
      models.insert(models.end(), &all[second], all.data() + std::min(second + block, all.size()));
      const Comparison part = compare_models(sample, models);
      for (std::size_t a = 0; a < models.size(); ++a) {
        whole.rows[models[a]] = part.rows[a];
        for (std::size_t b = a; b < models.size(); ++b) {
          whole.sums.at(models[a], models[b]) = part.sums.at(a, b);
        }
      }
    }
  }
  return whole;
}

}  // namespace rsa
