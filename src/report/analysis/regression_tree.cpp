#include "report/analysis/regression_tree.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace rsa {
namespace {

constexpr std::size_t kFewestToSplit = 20;
constexpr std::size_t kFewestInLeaf = 7;
// Gains that differ by less, as a share of all the squares, differ by rounding.
constexpr double kEqualGains = 1e-12;

std::size_t level_in(const Factor& factor, std::size_t observation) {
  return factor.level_of[observation].value_or(factor.levels.size());
}

double squares_in_leaves(const TreeNode& node, double per_split) {
  if (node.children.empty()) return node.squares;
  return per_split + squares_in_leaves(node.children[0], per_split) +
         squares_in_leaves(node.children[1], per_split);
}

class TreeGrower {
 public:
  using Observations = std::vector<std::size_t>;

  TreeGrower(std::span<const double> values, std::span<const Factor> factors)
      : values_(values), factors_(factors) {}

  TreeNode fit(double min_gain) {
    Observations all(values_.size());
    std::iota(all.begin(), all.end(), 0);
    const double squares = leaf_of(all).squares;
    price_ = min_gain * squares;
    rounding_ = kEqualGains * squares;
    return grow(all);
  }

 private:
  struct Split {
    const Factor* factor = nullptr;
    double gain = 0;
    std::vector<bool> is_lower = {};  // By level.
  };

  TreeNode leaf_of(const Observations& some) const {
    TreeNode leaf = {{}, some.size(), 0};
    for (const std::size_t i : some) leaf.mean += values_[i];
    leaf.mean /= static_cast<double>(some.size());
    for (const std::size_t i : some) leaf.squares += std::pow(values_[i] - leaf.mean, 2);
    return leaf;
  }

  // The best of all subsets of levels is among the cuts of their order by mean.
  void try_factor(const Factor& factor, const Observations& some, double mean, Split& best) const {
    std::vector<double> sums(factor.levels.size() + 1);
    std::vector<std::size_t> counts(sums.size());
    for (const std::size_t i : some) {
      sums[level_in(factor, i)] += values_[i] - mean;
      ++counts[level_in(factor, i)];
    }
    std::vector<std::size_t> order(sums.size());
    std::iota(order.begin(), order.end(), 0);
    std::erase_if(order, [&](std::size_t level) { return counts[level] == 0; });
    std::ranges::stable_sort(order, {}, [&](std::size_t level) {
      return sums[level] / static_cast<double>(counts[level]);
    });
    std::vector<bool> is_lower(sums.size());
    double sum = 0;
    std::size_t lower = 0;
    for (const std::size_t level : order) {
      is_lower[level] = true;
      sum += sums[level];
      lower += counts[level];
      const std::size_t higher = some.size() - lower;
      if (std::min(lower, higher) < kFewestInLeaf) continue;
      const double gain =
          sum * sum / static_cast<double>(lower) + sum * sum / static_cast<double>(higher);
      if (gain > best.gain + rounding_) best = {&factor, gain, is_lower};
    }
  }

  TreeNode child_of(const Observations& some, const Split& split, bool lower) const {
    const Factor& factor = *split.factor;
    Observations own;
    std::vector<bool> has(split.is_lower.size());
    for (const std::size_t i : some) {
      if (split.is_lower[level_in(factor, i)] != lower) continue;
      own.push_back(i);
      has[level_in(factor, i)] = true;
    }
    TreeNode child = grow(own);
    for (std::size_t level = 0; level < has.size(); ++level) {
      if (!has[level]) continue;
      child.levels.emplace_back(level < factor.levels.size() ? factor.levels[level] : kNoLevel);
    }
    return child;
  }

  // A split that gains little stays if those below it pay for it, as with an interaction.
  TreeNode grow(const Observations& some) const {
    TreeNode leaf = leaf_of(some);
    if (some.size() < kFewestToSplit || leaf.squares <= price_) return leaf;
    Split best;
    for (const Factor& factor : factors_) try_factor(factor, some, leaf.mean, best);
    if (best.factor == nullptr) return leaf;
    TreeNode branch = leaf;
    branch.factor = best.factor->name;
    for (const bool lower : {true, false}) branch.children.push_back(child_of(some, best, lower));
    if (squares_in_leaves(branch, price_) < leaf.squares) return branch;
    return leaf;
  }

  std::span<const double> values_;
  std::span<const Factor> factors_;
  double price_ = 0;  // Of a split, in squares.
  double rounding_ = 0;
};

}  // namespace

double RegressionTree::gain(const TreeNode& node) const {
  return (node.squares - node.children.at(0).squares - node.children.at(1).squares) / root.squares;
}

RegressionTree fit_tree(std::span<const double> values, std::span<const Factor> factors,
                        double min_gain) {
  RegressionTree tree = {TreeGrower(values, factors).fit(min_gain)};
  if (tree.root.squares > 0) tree.r2 = 1 - squares_in_leaves(tree.root, 0) / tree.root.squares;
  return tree;
}

}  // namespace rsa
