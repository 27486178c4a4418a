#include "tasks/eval/output.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "base/option_name.hpp"
#include "base/utf8.hpp"
#include "base/wording.hpp"
#include "formats/models/centring.hpp"
#include "report/analysis/delimited_output.hpp"
#include "report/analysis/summary_tables.hpp"

namespace rsa::eval {
namespace {

using datasets::Task;

std::string csv_text(std::string_view text) { return text_cell(text, ','); }

// Never rounded to all or to none.
std::string percentage(const Scores& scores) {
  const bool is_whole = scores.covered == 0 || scores.covered == scores.items;
  const double percent = 100 * scores.coverage();
  return fmt::format("{:.0f}%", is_whole ? percent : std::clamp(percent, 1.0, 99.0));
}

// Datasets side by side, as many as fit a line.
class ScoreTable {
 public:
  explicit ScoreTable(std::span<const ScoredModel> models) : models_(models) {
    rows_ = {{""}, {"model"}};
    for (const ScoredModel& scored : models) rows_.push_back({printable(scored.listed.name)});
  }

  void add(const datasets::Dataset& shown, std::size_t dataset) {
    const auto metrics = metrics_of(shown.items);
    rows_[0].push_back(printable(shown.source.name));
    rows_[0].resize(rows_[0].size() + metrics.size());
    rows_[1].insert(rows_[1].end(), metrics.begin(), metrics.end());
    rows_[1].emplace_back("coverage");
    for (std::size_t i = 0; i < models_.size(); ++i) {
      const Scores& scores = models_[i].outcomes[dataset].whole;
      for (const double value : scores.values) rows_[i + 2].push_back(rounded(value));
      rows_[i + 2].push_back(percentage(scores));
    }
  }

  bool empty() const { return rows_[0].size() == 1; }

  std::string text() const {
    std::vector<std::string> cells;
    for (const auto& row : rows_) cells.insert(cells.end(), row.begin(), row.end());
    return text_table('l' + std::string(rows_[0].size() - 1, 'r'), cells) + "\n\n";
  }

  bool is_too_wide() const {
    constexpr std::size_t kColumns = 100;
    const std::string table = text();
    const std::size_t header = table.find('\n') + 1;
    return table.find('\n', header) - header > kColumns;
  }

 private:
  std::span<const ScoredModel> models_;
  std::vector<std::vector<std::string>> rows_;
};

std::string task_tables(const Evaluation& evaluation, Task task) {
  std::string text;
  ScoreTable table(evaluation.models);
  for (std::size_t i = 0; i < evaluation.datasets.size(); ++i) {
    const datasets::Dataset& dataset = evaluation.datasets[i];
    if (dataset.source.task != task) continue;
    ScoreTable wider = table;
    wider.add(dataset, i);
    if (!table.empty() && wider.is_too_wide()) {
      text += table.text();
      table = ScoreTable(evaluation.models);
    }
    table.add(dataset, i);
  }
  return table.empty() ? "" : fmt::format("{}:\n{}{}", name_of(task), text, table.text());
}

bool has_task(const Evaluation& evaluation, Task task) {
  return std::ranges::any_of(evaluation.datasets,
                             [&](const auto& dataset) { return dataset.source.task == task; });
}

bool coverages_differ(const Evaluation& evaluation) {
  return std::ranges::any_of(evaluation.models, [&](const ScoredModel& scored) {
    const auto covered = [](const Outcome& outcome) { return outcome.whole.covered; };
    return !std::ranges::equal(scored.outcomes, evaluation.models.front().outcomes, {}, covered,
                               covered);
  });
}

std::string policy_in_words(const Evaluation& evaluation) {
  const Policy& policy = evaluation.policy;
  const char* items = policy.unknown == Unknown::wrong ? "count as wrong" : "are dropped";
  if (policy.common_items) items = "in any model are dropped for all";
  std::string text =
      fmt::format("Case is {}; {} are used; items with unknown words {}.\n",
                  policy.keep_case ? "kept" : "folded",
                  policy.max_words ? "a model's first " + counted(*policy.max_words, "word")
                                   : "all of a model's words",
                  items);
  if (has_task(evaluation, Task::categorization)) {
    text += fmt::format("k-means: {} from seed {}.\n", counted(policy.restarts, "restart"),
                        policy.seed);
  }
  if (std::ranges::any_of(evaluation.datasets, needs_search, &datasets::Dataset::items)) {
    text += fmt::format("An analogy's own words {} be its answer.\n",
                        policy.allow_question_words ? "may" : "cannot");
  }
  if (policy.unknown == Unknown::drop && coverages_differ(evaluation)) {
    text += "The models were scored on different items; " + option("common_items") +
            " gives all the same.\n";
  }
  return text;
}

}  // namespace

void tabulate_scores(const Evaluation& evaluation, TidyTable& table) {
  table.header({"model", "dataset", "task", "metric", "score", "coverage"});
  for (const ScoredModel& scored : evaluation.models) {
    for (std::size_t i = 0; i < evaluation.datasets.size(); ++i) {
      const datasets::Dataset& dataset = evaluation.datasets[i];
      const auto write_rows = [&](const std::string& name, const Scores& scores) {
        for (std::size_t metric = 0; metric < scores.values.size(); ++metric) {
          table.row({scored.listed.name, name, name_of(dataset.source.task),
                     metrics_of(dataset.items)[metric], scores.values[metric], scores.coverage()});
        }
      };
      const Outcome& outcome = scored.outcomes[i];
      write_rows(dataset.source.name, outcome.whole);
      for (std::size_t section = 0; section < outcome.sections.size(); ++section) {
        const std::string& name = datasets::section_name(dataset.items, section);
        if (!name.empty()) write_rows(dataset.source.name + '/' + name, outcome.sections[section]);
      }
    }
  }
}

void write_answers(const Evaluation& evaluation, std::ostream& csv) {
  csv << "model,dataset,section,a,b,c,expected,3cosadd,3cosmul,3cosadd_right,3cosmul_right\n";
  for (const ScoredModel& scored : evaluation.models) {
    const auto word = [&](Row row) {
      return row == kNoRow ? "" : csv_text(scored.model->word(row));
    };
    for (std::size_t i = 0; i < evaluation.datasets.size(); ++i) {
      const datasets::Dataset& dataset = evaluation.datasets[i];
      for (const auto& [number, rows, right] : scored.outcomes[i].answers) {
        const auto& items = std::get<datasets::Analogies>(dataset.items);
        const datasets::Analogy& question = items.questions[number];
        std::string expected;
        for (const std::string& one : question.answers)
          expected += (expected.empty() ? "" : "/") + one;
        csv << fmt::format("{},{},{},{},{},{},{},{},{},{:d},{:d}\n", csv_text(scored.listed.name),
                           csv_text(dataset.source.name),
                           csv_text(items.sections[question.section]), csv_text(question.a),
                           csv_text(question.b), csv_text(question.c), csv_text(expected),
                           word(rows.add), word(rows.mul), right.add, right.mul);
      }
    }
  }
}

void write_record(const Evaluation& evaluation, const Origin& origin, std::ostream& json) {
  using Json = nlohmann::ordered_json;
  const Policy& policy = evaluation.policy;
  Json record = {{"program", printable(origin.program)},
                 {"command", printable(origin.command)},
                 {"device", printable(origin.device)},
                 {"policy",
                  {{"keep_case", policy.keep_case},
                   {"unknown", policy.unknown == Unknown::drop ? "drop" : "wrong"},
                   {"max_words", policy.max_words ? Json(*policy.max_words) : Json()},
                   {"allow_question_words", policy.allow_question_words},
                   {"common_items", policy.common_items},
                   {"seed", policy.seed},
                   {"restarts", policy.restarts}}}};
  for (const auto& [listed, model, words_used, outcomes] : evaluation.models) {
    record["models"].push_back({{"name", printable(listed.name)},
                                {"path", printable(listed.source.path.string())},
                                {"geometry", to_string(listed.source.geometry)},
                                {"fingerprint", fmt::format("{:016x}", model->fingerprint())},
                                {"words_used", words_used}});
    const Center center = listed.source.center;
    if (center != Center::none) record["models"].back()["center"] = to_string(center);
  }
  for (std::size_t i = 0; i < evaluation.datasets.size(); ++i) {
    const datasets::Dataset& dataset = evaluation.datasets[i];
    record["datasets"].push_back({{"name", printable(dataset.source.name)},
                                  {"path", printable(dataset.source.path.string())},
                                  {"task", name_of(dataset.source.task)},
                                  {"items", evaluation.models.front().outcomes[i].whole.items},
                                  {"skipped_lines", dataset.skipped_lines}});
  }
  json << record.dump(2) << '\n';
}

std::string score_tables(const Evaluation& evaluation) {
  std::string text;
  for (std::size_t task = 0; task < datasets::kTaskNames.size(); ++task) {
    text += task_tables(evaluation, static_cast<Task>(task));
  }
  return text + policy_in_words(evaluation);
}

}  // namespace rsa::eval
