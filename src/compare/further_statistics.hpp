#pragma once

// Each statistic has its own need of precision. An engine first makes each RSM as rho needs it and
// sums the ranks, so that rho does not depend on what else is wanted. It then makes an RSM again in
// float64 for the first statistic that float32 does not serve.

#include <cstddef>
#include <functional>
#include <span>
#include <vector>

#include "compare/crowding.hpp"
#include "compare/sample_statistics.hpp"

namespace rsa {

/// What an engine has found out about the RSM that it holds of a model.
struct RsmRounding {
  bool is_float32 = false;  ///< Or from a card's integers. If not, the rest is zero.
  Crowding crowding = {};
  /// If levels are wanted: CellError::squared_in_levels(), summed over the cells.
  double squared_level_error = 0;
  /// Whether CellError::may_swap() some word's last of neighbours_to_check() with its next.
  bool has_close_call = false;
};

/// 0 if no check is needed.
inline std::size_t neighbours_to_check(const WantedStatistics& wanted) {
  return wanted.per_word ? 0 : wanted.neighbours;
}

/// For Comparison::rank_angles.
std::vector<double> rank_angles(std::span<const RsmRounding> roundings, std::size_t words);

/// An engine's work on the RSMs that it holds. Only what is wanted is called.
struct StatisticSteps {
  std::function<PairSums()> permutation_hits;
  /// Calls set_bootstrap_statistics().
  std::function<void(SampleStatistics&)> bootstrap = {};
  std::function<LevelSums()> levels;
  std::function<PairSums()> concordance;
  /// Sets `word_spearman` and `shared_neighbours`.
  std::function<void(SampleStatistics&)> word_by_word;
  /// Replaces the ranks and levels of the models at those places.
  std::function<void(std::span<const std::size_t>)> make_in_float64;
};

/// `roundings` has one for each model that the statistics cover.
SampleStatistics further_statistics(const WantedStatistics& wanted, std::size_t words,
                                    std::span<const RsmRounding> roundings,
                                    const StatisticSteps& steps);

}  // namespace rsa
