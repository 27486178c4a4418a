#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

#include "io/numbers.hpp"
#include "report/box_rows.hpp"
#include "report/factor_figures.hpp"
#include "report/labels.hpp"

namespace rsa::report {
namespace {

constexpr std::string_view kRankTitle = "Rank (1 is best)";

Axis rank_axis(const FactorAnalysis& analysis, double length) {
  const auto worst = static_cast<double>(analysis.models.size());
  const double step = std::max(1.0, round_step(worst, length / 40));
  Axis axis = stepped_axis({1 - worst / 40, worst * 1.025}, length, step);
  std::erase_if(axis.ticks, [](const Tick& tick) { return tick.value < 1.5; });
  if (step != 2) axis.ticks.insert(axis.ticks.begin(), {1, "1"});
  return axis;
}

// One for each level.
std::vector<BoxRow> ranks_by_level(const FactorAnalysis& analysis, const Factor& factor) {
  std::vector<BoxRow> rows;
  for (const std::string& level : display_names(factor.levels)) rows.push_back({level, {}});
  for (const RankedDataset& dataset : analysis.datasets) {
    for (std::size_t model = 0; model < dataset.ranks.size(); ++model) {
      const std::optional<std::size_t> level = factor.level_of[model];
      if (level && !std::isnan(dataset.ranks[model]))
        rows[*level].values.push_back(dataset.ranks[model]);
    }
  }
  return rows;
}

// Each has the same rows, and a heading.
Figure panels_of(const FactorAnalysis& overall, const Factor& factor,
                 std::span<const std::pair<std::string, const FactorAnalysis*>> panels) {
  constexpr std::size_t kPanelsInRow = 3;
  const std::vector<BoxRow> all = ranks_by_level(overall, factor);
  std::vector<std::size_t> order(all.size());
  std::iota(order.begin(), order.end(), 0);
  // Numbers keep their own order.
  if (!std::ranges::all_of(factor.levels, is_number)) {
    std::ranges::stable_sort(order, {}, [&](std::size_t level) {
      return std::fmin(summarise(all[level].values).mean, HUGE_VAL);
    });
  }
  const Axis x = rank_axis(overall, panels.size() == 1 ? 400 : 220);
  const double pitch = panels.size() == 1 && all.size() <= 12 ? 28 : 17;
  Svg svg;
  for (std::size_t i = 0; i < panels.size(); ++i) {
    const std::vector<BoxRow> by_level = ranks_by_level(*panels[i].second, factor);
    std::vector<BoxRow> rows;
    rows.reserve(order.size());
    for (const std::size_t level : order) rows.push_back(by_level[level]);
    Svg panel;
    draw_box_rows(panel, rows, x, kRankTitle, {pitch, false, i % kPanelsInRow == 0});
    panel.heading(x.length / 2, shortened(panels[i].first, 36));
    const std::size_t line = i / kPanelsInRow;
    svg.place(panel, {static_cast<double>(i % kPanelsInRow) * (x.length + 24),
                      static_cast<double>(line) * (pitch * static_cast<double>(rows.size()) + 84)});
  }
  return {svg.finish("Ranks by " + factor.name),
          fmt::format("A box spans the middle half of the ranks and its whiskers span them all. {}",
                      kBoxMarksCaption)};
}

Figure one_panel(const FactorAnalysis& analysis, const Factor& factor) {
  return panels_of(analysis, factor, std::array{std::pair("Ranks by " + factor.name, &analysis)});
}

}  // namespace

Figure model_ranks_plot(const FactorAnalysis& analysis) {
  Factor each = {"model", analysis.models, {}};
  for (std::size_t model = 0; model < each.levels.size(); ++model)
    each.level_of.emplace_back(model);
  return one_panel(analysis, each);
}

Figure factor_plot(const FactorAnalysis& analysis, std::size_t factor) {
  return one_panel(analysis, analysis.effects[factor].factor);
}

Figure task_plot(const FactorStudy& study, std::size_t factor) {
  std::vector<std::pair<std::string, const FactorAnalysis*>> panels;
  panels.reserve(study.tasks.size());
  for (const TaskFactors& task : study.tasks) panels.emplace_back(task.task, &task.analysis);
  return panels_of(study.overall, study.overall.effects[factor].factor, panels);
}

Figure dataset_map(const FactorAnalysis& analysis) {
  const std::size_t count = analysis.datasets.size();
  if (count < 2) return {"", "Correlations need two datasets."};
  Square rho(count);
  for (const auto& [a, b, correlation] : analysis.correlations) rho.set(a, b, correlation.rho);
  // A task's datasets lie together.
  std::vector<std::size_t> order;
  for (std::size_t i = 0; i < count; ++i) {
    rho.set(i, i, 1);
    order.push_back(i);
  }
  const auto task_of = [](const RankedDataset& dataset) { return dataset.scores.task; };
  std::ranges::stable_sort(order, {}, [&](std::size_t i) {
    return std::ranges::find(analysis.datasets, task_of(analysis.datasets[i]), task_of);
  });
  Labels labels;
  for (const std::size_t i : order) labels.names.push_back(analysis.datasets[i].scores.dataset);
  Interval range = {0, 1};
  bool has_gaps = false;
  for (const double value : rho.cells()) {
    range = hull(range, {std::floor(10 * value) / 10, 1});
    has_gaps = has_gaps || std::isnan(value);
  }
  return {grid_plot({labels, labels, in_order(rho, order).cells()}, ColourScale(range),
                    {.title = "Correlations between datasets",
                     .quantity = "Spearman’s ρ over models",
                     .has_trivial_diagonal = true}),
          fmt::format("How far two datasets rank the models alike.{}",
                      has_gaps ? kMissingCaption : "")};
}

}  // namespace rsa::report
