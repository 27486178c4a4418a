#include "report/factor_report.hpp"

#include <fmt/format.h>

#include "base/wording.hpp"
#include "report/analysis/factor_csv.hpp"
#include "report/analysis/factor_json.hpp"
#include "report/analysis/factor_output.hpp"
#include "report/factor_figures.hpp"
#include "report/report_files.hpp"

namespace rsa::report {
namespace {

SummaryTable datasets_table(const FactorAnalysis& analysis) {
  SummaryTable table = {"The datasets", "lll", {"dataset", "task", "metric"}};
  for (const auto& [scores, ranks] : analysis.datasets)
    table.cells.insert(table.cells.end(), {scores.dataset, scores.task, scores.metric});
  return table;
}

void add_tasks(ReportFiles& page, const FactorStudy& study) {
  page.section("By task");
  page.table(task_effects_table(study.tasks));
  for (std::size_t i = 0; i < study.overall.effects.size(); ++i) {
    page.add_figure(task_plot(study, i), "tasks", {study.overall.effects[i].factor.name});
    page.table(task_dunn_table(study.tasks, i));
  }
}

}  // namespace

std::vector<File> make_factor_report(const FactorStudy& study,
                                     std::span<const std::filesystem::path> inputs) {
  const FactorAnalysis& all = study.overall;
  ReportFiles page;
  page.section("Factors");
  if (!all.left_out.empty()) page.caution(left_out_sentence(all));
  page.table(effects_table(all));
  for (std::size_t i = 0; i < all.effects.size(); ++i)
    page.add_figure(factor_plot(all, i), "ranks", {all.effects[i].factor.name});
  for (const FactorEffect& effect : all.effects) {
    page.table(levels_table(effect));
    page.table(dunn_table(effect));
  }
  page.section("Regression tree");
  page.add_figure(tree_plot(study.tree), "tree", {});
  if (study.tree_with_tasks && study.tree_with_tasks->root == study.tree.root) {
    page.paragraph(kSameWithTasks);
  } else if (study.tree_with_tasks) {
    page.paragraph("With each dataset’s task as a further factor:");
    page.add_figure(tree_plot(*study.tree_with_tasks), "tree-with-tasks", {});
  }
  if (!study.tasks.empty()) add_tasks(page, study);
  page.section("Models");
  page.add_figure(model_ranks_plot(all), "models", {});
  page.table(mean_ranks_table(all));
  page.section("Datasets");
  page.add_figure(dataset_map(all), "datasets", {});
  page.table(datasets_table(all));
  page.table(correlations_table(all));
  page.section("Files");
  page.add_file("tests.csv", factors_csv(all));
  page.link("tests.csv", "has the ranks, and the tests over all datasets.");
  page.add_file("factors.json", factors_json(study));
  page.link("factors.json", "has those, the tests within tasks, and the trees.");
  std::vector<std::string> names;
  for (const std::filesystem::path& input : inputs) names.push_back(input.filename());
  page.paragraph(fmt::format("Made from {}.", comma_list(names)));
  return page.take_files(
      "Which factors matter",
      fmt::format("{} are ranked on each of {}, from 1 for the best score. The tests and the tree "
                  "ask which of the models’ properties go with better ranks.",
                  counted(all.models.size(), "model"), counted(all.datasets.size(), "dataset")));
}

}  // namespace rsa::report
