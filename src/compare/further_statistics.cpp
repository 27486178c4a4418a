#include "compare/further_statistics.hpp"

#include <algorithm>
#include <cmath>

#include "compare/level_moments.hpp"

namespace rsa {
namespace {

// Each of two models may move a measure by half of what is promised.
constexpr double kMostErrorOfAModel = 5e-6;

// A correlation moves by no more than the error's length, as a share of what centring leaves.
bool levels_hold(const LevelSums& levels, std::size_t words, std::size_t model,
                 double squared_error) {
  const auto total = static_cast<long double>(level_total(levels, words, model));
  const long double about_mean = static_cast<long double>(levels.products.at(model, model)) -
                                 total * total / static_cast<long double>(cell_count(words));
  const long double left = std::min(about_mean, centred_product(levels, words, model, model) / 2);
  return squared_error <= kMostErrorOfAModel * kMostErrorOfAModel * left;
}

// Each swapped pair of cells counts in full, however close they are.
bool concordance_holds(const Crowding& crowding, std::size_t words) {
  return crowding.mean <= kMostErrorOfAModel * static_cast<double>(cell_count(words));
}

}  // namespace

std::vector<double> rank_angles(std::span<const RsmRounding> roundings, std::size_t words) {
  std::vector<double> angles(roundings.size());
  std::ranges::transform(roundings, angles.begin(), [words](const RsmRounding& rounding) {
    return std::sqrt(12 * rounding.crowding.squared_shift()) /
           static_cast<double>(cell_count(words));
  });
  return angles;
}

SampleStatistics further_statistics(const WantedStatistics& wanted, std::size_t words,
                                    std::span<const RsmRounding> roundings,
                                    const StatisticSteps& steps) {
  std::vector<RsmRounding> held(roundings.begin(), roundings.end());
  // True if any RSM was made again.
  const auto require = [&](auto float32_serves) {
    std::vector<std::size_t> places;
    for (std::size_t model = 0; model < held.size(); ++model) {
      if (!held[model].is_float32 || float32_serves(model)) continue;
      places.push_back(model);
      held[model] = {};
    }
    if (!places.empty()) steps.make_in_float64(places);
    return !places.empty();
  };

  SampleStatistics found;
  // These are set beside rho's own sums, so they take its ranks.
  if (wanted.permutations > 0) found.permutation_hits = steps.permutation_hits();
  if (wanted.replicates > 0) steps.bootstrap(found);
  if (wanted.levels) {
    found.levels = steps.levels();
    const bool is_stale = require([&](std::size_t model) {
      return levels_hold(found.levels, words, model, held[model].squared_level_error);
    });
    if (is_stale) found.levels = steps.levels();
  }
  if (wanted.concordance) {
    require([&](std::size_t model) { return concordance_holds(held[model].crowding, words); });
    found.concordance = steps.concordance();
  }
  if (wanted.go_word_by_word()) {
    // One swap moves a word's rho by up to 12 / words^2, and float32 makes some in any RSM.
    require([&](std::size_t model) { return !wanted.per_word && !held[model].has_close_call; });
    steps.word_by_word(found);
  }
  return found;
}

}  // namespace rsa
