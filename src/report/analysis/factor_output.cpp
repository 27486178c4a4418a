#include "report/analysis/factor_output.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "base/wording.hpp"

namespace rsa {
namespace {

constexpr std::size_t kMostRows = 10;

using Cells = std::vector<std::string>;

std::string two_decimals(double value) {
  return std::isnan(value) ? "-" : fmt::format("{:.2f}", value);
}

void add(Cells& cells, const Cells& row) { cells.insert(cells.end(), row.begin(), row.end()); }

std::string titled(const SummaryTable& table) {
  if (!table.has_rows()) return "";
  return fmt::format("{}:\n{}\n\n{}{}", table.title, text_table(table.alignment, table.cells),
                     table.note, table.note.empty() ? "" : "\n\n");
}

// The places of `keys` from the lowest key up, with NaN last.
std::vector<std::size_t> ascending(std::vector<double> keys) {
  for (double& key : keys) key = std::isnan(key) ? HUGE_VAL : key;
  std::vector<std::size_t> order(keys.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {}, [&](std::size_t at) { return std::pair(keys[at], at); });
  return order;
}

Cells effect_cells(const FactorEffect& effect) {
  const auto& [factor, levels, pooled, by_model] = effect;
  return {factor.name,       std::to_string(pooled.freedom), two_decimals(pooled.h),
          p_value(pooled.p), two_decimals(by_model.h),       p_value(by_model.p)};
}

// The places of the pairs of levels, the clearest first.
std::vector<std::size_t> clearest(const FactorEffect& effect) {
  const std::vector<DunnTest>& pairs = effect.pooled.pairs;
  std::vector<double> keys(pairs.size());
  std::ranges::transform(pairs, keys.begin(),
                         [](const DunnTest& pair) { return -std::abs(pair.z); });
  return ascending(keys);
}

double p_by_model(const FactorEffect& effect, std::size_t pair) {
  return effect.by_model.pairs.empty() ? kUndefined : effect.by_model.pairs[pair].p_bonferroni;
}

Cells dunn_cells(const FactorEffect& effect, std::size_t at) {
  const DunnTest& pair = effect.pooled.pairs[at];
  return {effect.factor.levels[pair.z > 0 ? pair.b : pair.a],
          effect.factor.levels[pair.z > 0 ? pair.a : pair.b], two_decimals(std::abs(pair.z)),
          p_value(pair.p_bonferroni), p_value(p_by_model(effect, at))};
}

void add_node(Cells& cells, const RegressionTree& tree, const TreeNode& node,
              const std::string& name, const std::string& indent) {
  add(cells, {name, std::to_string(node.count), two_decimals(node.mean),
              node.children.empty() ? "leaf" : rounded(tree.gain(node))});
  for (const TreeNode& child : node.children) {
    add_node(cells, tree, child,
             fmt::format("{}{}: {}", indent, node.factor, comma_list(child.levels)), indent + "  ");
  }
}

SummaryTable tree_table(const RegressionTree& tree, std::string_view title) {
  SummaryTable table = {fmt::format("{}, with R squared {}", title, rounded(tree.r2)),
                        "lrrr",
                        {"ranks of", "n", "mean rank", "its split adds"}};
  add_node(table.cells, tree, tree.root, "all", "  ");
  return table;
}

}  // namespace

std::string left_out_sentence(const FactorAnalysis& analysis) {
  return "Not ranked, since fewer than two models have a score: " + comma_list(analysis.left_out);
}

SummaryTable mean_ranks_table(const FactorAnalysis& analysis) {
  Cells cells{"model", "mean rank"};
  for (const std::size_t model : ascending(analysis.mean_ranks)) {
    add(cells, {analysis.models[model], two_decimals(analysis.mean_ranks[model])});
  }
  return {fmt::format("Ranks over {} (1 is best)", counted(analysis.datasets.size(), "dataset")),
          "lr", cells};
}

SummaryTable effects_table(const FactorAnalysis& analysis) {
  Cells cells{"factor", "df", "H pooled", "p pooled", "H by model", "p by model"};
  for (const FactorEffect& effect : analysis.effects) add(cells, effect_cells(effect));
  return {"Kruskal-Wallis tests", "lrrrrr", cells,
          "Pooled tests count each of a model's ranks as independent, which overstates the "
          "evidence.\nTests by model count each model once, by its mean rank."};
}

SummaryTable task_effects_table(std::span<const TaskFactors> tasks) {
  Cells cells{"task",     "datasets", "factor",     "df",
              "H pooled", "p pooled", "H by model", "p by model"};
  for (const auto& [task, analysis] : tasks) {
    for (const FactorEffect& effect : analysis.effects) {
      add(cells, {task, std::to_string(analysis.datasets.size())});
      add(cells, effect_cells(effect));
    }
  }
  return {"Kruskal-Wallis tests within each task", "lrlrrrrr", cells};
}

SummaryTable levels_table(const FactorEffect& effect) {
  Cells cells{"level", "models", "mean rank"};
  for (std::size_t level = 0; level < effect.levels.size(); ++level) {
    add(cells, {effect.factor.levels[level], std::to_string(effect.levels[level].models),
                two_decimals(effect.levels[level].mean_rank)});
  }
  return {"Ranks by " + effect.factor.name, "lrr", cells};
}

SummaryTable task_dunn_table(std::span<const TaskFactors> tasks, std::size_t factor) {
  Cells cells{"task", "better", "worse", "z pooled", "p pooled", "p by model"};
  for (const auto& [task, analysis] : tasks) {
    const FactorEffect& effect = analysis.effects[factor];
    for (const std::size_t at : clearest(effect)) {
      const double p = std::fmin(effect.pooled.pairs[at].p_bonferroni, p_by_model(effect, at));
      if (p > kSignificanceLevel) continue;
      cells.push_back(task);
      add(cells, dunn_cells(effect, at));
    }
  }
  return {fmt::format("Dunn's tests of {} within each task that reach p <= {}, with Bonferroni's "
                      "correction",
                      tasks.front().analysis.effects[factor].factor.name, kSignificanceLevel),
          "lllrrr", cells};
}

SummaryTable dunn_table(const FactorEffect& effect, std::size_t most) {
  const std::size_t pairs = effect.pooled.pairs.size();
  std::vector<std::size_t> order = clearest(effect);
  order.resize(pairs > 1 ? std::min(pairs, most) : 0);
  Cells cells{"better", "worse", "z pooled", "p pooled", "p by model"};
  for (const std::size_t at : order) add(cells, dunn_cells(effect, at));
  const std::string cut = most < pairs ? fmt::format(", the clearest {} of {}", most, pairs) : "";
  return {
      fmt::format("Dunn's tests of {}, with Bonferroni's correction{}", effect.factor.name, cut),
      "llrrr", cells};
}

SummaryTable correlations_table(const FactorAnalysis& analysis, std::size_t most) {
  std::vector<double> keys;
  keys.reserve(analysis.correlations.size());
  for (const auto& pair : analysis.correlations) keys.push_back(-pair.over_models.rho);
  std::vector<std::size_t> order = ascending(keys);
  std::erase_if(order, [&](std::size_t at) { return std::isnan(keys[at]); });
  std::string title = "Spearman's rho between datasets, over models";
  if (order.size() > most) {
    const auto each = static_cast<std::ptrdiff_t>(most / 2);
    title += fmt::format(", the highest and lowest {} of {}", each, order.size());
    order.erase(order.begin() + each, order.end() - each);
  }
  Cells cells{"dataset", "dataset", "models", "rho", "p"};
  for (const std::size_t at : order) {
    const auto& [a, b, correlation] = analysis.correlations[at];
    add(cells,
        {analysis.datasets[a].scores.dataset, analysis.datasets[b].scores.dataset,
         std::to_string(correlation.count), rounded(correlation.rho), p_value(correlation.p)});
  }
  return {title, "llrrr", cells};
}

std::string factor_tables(const FactorAnalysis& analysis) {
  std::string text = analysis.left_out.empty() ? "" : left_out_sentence(analysis) + "\n\n";
  if (analysis.datasets.empty()) return text;
  text += titled(mean_ranks_table(analysis)) + titled(effects_table(analysis));
  for (const FactorEffect& effect : analysis.effects)
    text += titled(levels_table(effect)) + titled(dunn_table(effect, kMostRows));
  return text + titled(correlations_table(analysis, kMostRows));
}

std::string factor_tables(const FactorStudy& study) {
  std::string text = factor_tables(study.overall) + titled(task_effects_table(study.tasks)) +
                     titled(tree_table(study.tree, "Regression tree"));
  if (!study.tree_with_tasks) return text;
  if (study.tree_with_tasks->root == study.tree.root) return text + kSameWithTasks + "\n\n";
  return text + titled(tree_table(*study.tree_with_tasks, "With the task as a further factor"));
}

}  // namespace rsa
