#include "compare/bootstrap.hpp"

#include <algorithm>
#include <cmath>

#include "base/constants.hpp"

namespace rsa {
namespace {

// One pair's replicates, by Welford's method.
struct ReplicateSpread {
  std::vector<float>* kept = nullptr;
  double count = 0;
  double mean = 0;
  double squares = 0;

  void add(double rho) {
    if (kept != nullptr) kept->push_back(static_cast<float>(rho));
    if (std::isnan(rho)) return;
    const double step = rho - mean;
    mean += step / ++count;
    squares += step * (rho - mean);
  }
  double sd() const { return count < 2 ? kUndefined : std::sqrt(squares / (count - 1)); }
};

}  // namespace

void set_bootstrap_statistics(const SampleRows& sample, std::span<const std::size_t> models,
                              const WantedStatistics& wanted, std::size_t at_once,
                              const ResampledSums& sums, SampleStatistics& found) {
  const std::size_t count = models.size();
  const auto is_in_target = [&](std::size_t place) {
    return std::ranges::binary_search(wanted.target, models[place]);
  };
  std::vector<ReplicateSpread> spreads(count * count);
  for (std::size_t a = 0; a < count; ++a) {
    for (std::size_t b = a + 1; b < count; ++b) {
      if (!is_in_target(a) && !is_in_target(b)) continue;
      spreads[a * count + b].kept = &found.target_spearman[{models[a], models[b]}];
      spreads[a * count + b].kept->reserve(wanted.replicates);
    }
  }

  const std::size_t words = sample.words();
  std::vector<DrawCount> counts;
  for (std::size_t first = 0; first < wanted.replicates; first += at_once) {
    sample.heed_stop();
    counts.resize(std::min(at_once, wanted.replicates - first) * words);
    for (std::size_t i = 0; i * words < counts.size(); ++i) {
      sample.resample(first + i, std::span(counts).subspan(i * words, words));
    }
    for (const PairSums& replicate : sums(counts)) {
      const std::vector<double> rho = replicate.spearman();
      for (std::size_t a = 0; a < count; ++a) {
        for (std::size_t b = a; b < count; ++b) spreads[a * count + b].add(rho[a * count + b]);
      }
    }
  }
  found.spearman_sd.resize(spreads.size());
  std::ranges::transform(spreads, found.spearman_sd.begin(), &ReplicateSpread::sd);
}

std::size_t bootstrap_statistics_memory(const WantedStatistics& wanted, std::size_t models) {
  if (wanted.replicates == 0) return 0;
  constexpr std::size_t kPerEntry = 96;
  return models * models * (sizeof(ReplicateSpread) + 2 * sizeof(double)) +
         models * wanted.target.size() * (kPerEntry + wanted.replicates * sizeof(float));
}

}  // namespace rsa
