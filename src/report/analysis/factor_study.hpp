#pragma once

// All of section 4.3 of Lenci et al. (2022): the tests over all datasets and within each task, and
// the regression trees.

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "report/analysis/factors.hpp"
#include "report/analysis/regression_tree.hpp"

namespace rsa {

struct TaskFactors {
  std::string task;  ///< As in the paper, the kinds of extrinsic task are one, "extrinsic".
  FactorAnalysis analysis;
};

struct FactorStudy {
  FactorAnalysis overall;
  RegressionTree tree;  ///< Of every rank.
  /// Both are empty unless the ranked datasets are of two or more tasks.
  std::vector<TaskFactors> tasks = {};
  std::optional<RegressionTree> tree_with_tasks = {};
};

/// As analyse_factors(). Throws InputError if no dataset can be ranked.
FactorStudy study_factors(std::span<const std::string> models, std::span<const Factor> factors,
                          std::span<const DatasetScores> scores, double min_gain = kUsualMinGain);

}  // namespace rsa
