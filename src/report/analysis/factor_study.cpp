#include "report/analysis/factor_study.hpp"

#include <algorithm>
#include <cmath>

#include "base/input_error.hpp"
#include "io/table.hpp"

namespace rsa {
namespace {

// By ranked dataset.
Factor tasks_of(const FactorAnalysis& analysis) {
  const auto is_taken = [](const FactorEffect& effect) { return effect.factor.name == "task"; };
  Factor tasks = {
      std::ranges::any_of(analysis.effects, is_taken) ? "dataset's task" : "task", {}, {}};
  for (const RankedDataset& dataset : analysis.datasets) {
    std::string task = dataset.scores.task.empty() ? kNoLevel : dataset.scores.task;
    if (is_one_of(task, "tagging subjectivity sentiment document relation inference"))
      task = "extrinsic";
    const std::size_t level = std::ranges::find(tasks.levels, task) - tasks.levels.begin();
    if (level == tasks.levels.size()) tasks.levels.push_back(task);
    tasks.level_of.emplace_back(level);
  }
  return tasks;
}

}  // namespace

FactorStudy study_factors(std::span<const std::string> models, std::span<const Factor> factors,
                          std::span<const DatasetScores> scores, double min_gain) {
  FactorStudy study = {analyse_factors(models, factors, scores), {}};
  const std::vector<RankedDataset>& datasets = study.overall.datasets;
  if (datasets.empty()) {
    throw input_error("no dataset has the scores of two models",
                      "score the models on the same datasets, under the same names");
  }
  const Factor tasks = tasks_of(study.overall);
  std::vector<double> ranks;
  std::vector<Factor> by_rank;
  for (const Factor& factor : factors) by_rank.push_back({factor.name, factor.levels, {}});
  by_rank.push_back({tasks.name, tasks.levels, {}});
  std::vector<std::vector<DatasetScores>> by_task(tasks.levels.size());
  for (std::size_t dataset = 0; dataset < datasets.size(); ++dataset) {
    by_task[tasks.level_of[dataset].value_or(0)].push_back(datasets[dataset].scores);
    for (std::size_t model = 0; model < models.size(); ++model) {
      if (std::isnan(datasets[dataset].ranks[model])) continue;
      ranks.push_back(datasets[dataset].ranks[model]);
      for (std::size_t i = 0; i < factors.size(); ++i)
        by_rank[i].level_of.push_back(factors[i].level_of[model]);
      by_rank.back().level_of.push_back(tasks.level_of[dataset]);
    }
  }
  study.tree = fit_tree(ranks, std::span(by_rank).first(factors.size()), min_gain);
  if (by_task.size() < 2) return study;
  study.tree_with_tasks = fit_tree(ranks, by_rank, min_gain);
  for (std::size_t task = 0; task < by_task.size(); ++task)
    study.tasks.push_back({tasks.levels[task], analyse_factors(models, factors, by_task[task])});
  return study;
}

}  // namespace rsa
