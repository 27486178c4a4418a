#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <vector>

#include "base/constants.hpp"
#include "report/analysis/factor_table.hpp"

namespace rsa {

struct TreeNode {
  std::vector<std::string> levels;  ///< Of its parent's factor: those that its observations have.
  std::size_t count = 0;
  double mean = kUndefined;
  double squares = 0;  ///< About the mean.

  std::string factor = {};              ///< That it is split by. A leaf has none.
  std::vector<TreeNode> children = {};  ///< None, or the lower mean and the higher.

  bool operator==(const TreeNode&) const = default;
};

struct RegressionTree {
  TreeNode root;
  double r2 = kUndefined;  ///< NaN if all values are equal.

  /// What that node's split adds to r2.
  double gain(const TreeNode& node) const;
};

/// As in R's rpart.
inline constexpr double kUsualMinGain = 0.01;

/// What a tree calls the level of those that have none.
inline constexpr const char* kNoLevel = "(none)";

/// CART by least squares, with rpart's limits: 20 observations to split, and 7 in a leaf. It is
/// pruned to the tree of the greatest r2 less `min_gain` for each split. Each factor's `level_of`
/// goes by observation; of two that split equally well, the first is taken. No value may be NaN.
RegressionTree fit_tree(std::span<const double> values, std::span<const Factor> factors,
                        double min_gain = kUsualMinGain);

}  // namespace rsa
