#include "report/analysis/estimate.hpp"

#include <algorithm>
#include <cmath>

namespace rsa {

Estimate mean_of_pairs(const Measure& measure, const BucketResult& bucket,
                       std::span<const PairAgreement> pairs) {
  if (pairs.size() == 1) return {pairs[0].mean, pairs[0].interval};
  std::vector<double> means(pairs.size());
  std::ranges::transform(pairs, means.begin(), &PairAgreement::mean);
  const double mean = summarise(std::move(means)).mean;

  const std::vector<double>& values = values_in(bucket, measure.name);
  const std::size_t cells = values.size() / bucket.samples.count();
  const auto models = static_cast<std::size_t>(std::lround(std::sqrt(cells)));
  // Each value counts from its pair's mean, so that a pair which a sample lacks does not move it.
  std::vector<double> shifts;
  for (std::size_t start = 0; start < values.size(); start += cells) {
    double sum = 0;
    double count = 0;
    for (const PairAgreement& pair : pairs) {
      const double shift = values[start + pair.a * models + pair.b] - pair.mean;
      if (std::isnan(shift)) continue;
      sum += shift;
      ++count;
    }
    if (count > 0) shifts.push_back(sum / count);
  }
  Summary over_samples = summarise(std::move(shifts));
  over_samples.mean = mean;
  const auto [low, high] = t_interval(over_samples);
  return {mean, {std::clamp(low, -1.0, 1.0), std::clamp(high, -1.0, 1.0)}};
}

}  // namespace rsa
