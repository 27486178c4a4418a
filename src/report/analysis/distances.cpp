#include "report/analysis/distances.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace rsa {
namespace {

void set_pair(Square& means, const ModelPair& pair, double mean) {
  means.set(pair.a, pair.b, mean);
  if (std::isnan(mean)) return;
  for (const std::size_t model : {pair.a, pair.b}) means.set(model, model, 1);
}

}  // namespace

Square mean_matrix(const Agreement& agreement, std::size_t models) {
  Square means(models);
  for (std::size_t i = 0; i < models; ++i) means.set(i, i, kUndefined);
  for (const PairAgreement& pair : agreement.pairs) set_pair(means, pair, pair.mean);
  return means;
}

Square mean_matrix(std::span<const Agreement> buckets, std::size_t models) {
  Square means = mean_matrix(buckets.front(), models);
  for (std::size_t i = 0; i < buckets.front().pairs.size(); ++i) {
    double sum = 0;
    double count = 0;
    for (const Agreement& bucket : buckets) {
      if (std::isnan(bucket.pairs[i].mean)) continue;
      sum += bucket.pairs[i].mean;
      ++count;
    }
    if (count > 0) set_pair(means, buckets.front().pairs[i], sum / count);
  }
  return means;
}

Square in_order(const Square& matrix, std::span<const std::size_t> order) {
  Square ordered(order.size());
  for (std::size_t a = 0; a < order.size(); ++a) {
    for (std::size_t b = 0; b <= a; ++b) ordered.set(a, b, matrix(order[a], order[b]));
  }
  return ordered;
}

Distances distances(const Square& means) {
  std::vector<std::size_t> kept(means.size());
  std::iota(kept.begin(), kept.end(), 0);
  std::vector<std::size_t> left_out;
  std::vector<std::size_t> gaps(means.size());  // Each model's, among those kept.
  for (const std::size_t a : kept)
    gaps[a] = std::ranges::count_if(kept, [&](std::size_t b) { return std::isnan(means(a, b)); });
  while (!kept.empty()) {
    const auto worst = std::ranges::max_element(kept, {}, [&](std::size_t a) { return gaps[a]; });
    if (gaps[*worst] == 0 && kept.size() > 1) break;
    left_out.push_back(*worst);
    kept.erase(worst);
    for (const std::size_t a : kept) gaps[a] -= std::isnan(means(a, left_out.back())) ? 1 : 0;
  }
  std::ranges::sort(left_out);

  Square between(kept.size());
  for (std::size_t a = 0; a < kept.size(); ++a) {
    for (std::size_t b = 0; b < a; ++b) between.set(a, b, 1 - means(kept[a], kept[b]));
  }
  return {kept, left_out, between};
}

}  // namespace rsa
