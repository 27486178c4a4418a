#include "report/analysis/score_files.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <optional>

#include "base/input_error.hpp"
#include "base/option_name.hpp"
#include "base/utf8.hpp"
#include "base/wording.hpp"
#include "io/formula_cell.hpp"
#include "io/missing_value.hpp"
#include "io/numbers.hpp"
#include "io/table.hpp"

namespace rsa {
namespace {

constexpr FileKind kScoreFile{"table of scores",
                              "it needs a header with model, dataset and score, as eval and "
                              "extrinsic write it, and then a line for each score",
                              256 << 20, 64 << 10};

// Of the tasks that eval gives two metrics, whatever order a spreadsheet has left those in.
constexpr std::array kMainMetrics = {"spearman", "3cosadd"};

std::size_t column_called(const Record& header, std::string_view name) {
  const auto found = std::ranges::find(header.fields, name, header_key);
  return found == header.fields.end() ? SIZE_MAX : found - header.fields.begin();
}

bool is_score_header(const Record& record) {
  return std::ranges::all_of(std::array{"model", "dataset", "score"}, [&](const char* name) {
    return column_called(record, name) != SIZE_MAX;
  });
}

// Without the apostrophe that kept a spreadsheet from running it.
std::string name_in_cell(std::string_view cell) {
  if (cell.starts_with('\'') && is_formula(cell.substr(1), " ")) cell.remove_prefix(1);
  return printable(trimmed(cell));
}

class ScoreReader {
 public:
  void read(const std::filesystem::path& file, Observer* observer) {
    const Table table(file, kScoreFile,
                      [](const Record& record, char) { return is_score_header(record) ? 1 : 0; });
    table.report(observer);
    const std::vector<TableRow> rows = table.first_rows(table.lines());
    const auto first = std::ranges::find_if(rows, is_score_header);
    if (first == rows.end()) throw table.error(0, "the header is missing", kScoreFile.layout);
    if (first + 1 == rows.end()) throw table.error(0, "it has no scores", kScoreFile.layout);
    // R writes no header above its row names.
    const bool has_row_names = std::all_of(first + 1, rows.end(), [&](const TableRow& row) {
      return row.fields.size() == first->fields.size() + 1 && whole_number(row.cell(0));
    });
    const TableRow* header = nullptr;  // Files that were joined end to end have several.
    for (const TableRow& row : std::span(first, rows.end())) {
      if (is_score_header(row)) {
        header = &row;
      } else if (!row.text.starts_with("# ")) {
        read_row(file, *header, row, has_row_names ? 1 : 0);
      }
    }
  }

  ScoreSheet finish(std::span<const std::string> metrics) && {
    check_metrics(metrics);
    std::vector<std::string> wanted(metrics.begin(), metrics.end());
    wanted.insert(wanted.end(), kMainMetrics.begin(), kMainMetrics.end());
    ScoreSheet sheet = {std::move(models_), {}};
    for (const Dataset& dataset : datasets_) {
      if (is_section(dataset)) continue;
      const Metric& metric = *std::ranges::min_element(dataset.metrics, {}, [&](const Metric& one) {
        return std::ranges::find(wanted, one.name);
      });
      const bool is_namesake = std::ranges::count(datasets_, dataset.name, &Dataset::name) > 1;
      DatasetScores& scores = sheet.datasets.emplace_back(DatasetScores{
          is_namesake ? fmt::format("{} ({})", dataset.name, dataset.task) : dataset.name,
          metric.name, std::vector<double>(sheet.models.size(), kUndefined), dataset.task});
      for (const auto& [model, score] : metric.by_model) scores.by_model[model] = score.value;
    }
    return sheet;
  }

 private:
  struct Score {
    double value = kUndefined;
    std::string where;
  };
  struct Metric {
    std::string name;
    std::map<std::size_t, Score> by_model = {};
  };
  struct Dataset {
    std::string name;
    std::string task;
    std::vector<Metric> metrics = {};
  };

  void read_row(const std::filesystem::path& file, const TableRow& header, const TableRow& row,
                std::size_t skipped) {
    const auto refuse = [&](std::string_view cause, std::string_view remedy) {
      return input_error(file, row.line, cause, remedy);
    };
    const auto cell = [&](std::string_view name) {
      const std::size_t column = column_called(header, name);
      return column == SIZE_MAX ? std::string() : name_in_cell(row.cell(column + skipped));
    };
    if (row.width() > header.fields.size() + skipped ||
        row.fields.size() <= column_called(header, "score") + skipped) {
      throw refuse(
          fmt::format("{}, but the header has {}", counted(row.width(), "cell"), header.width()),
          "put a value with the separator in it in double quotes, and write NA for none");
    }
    for (const char* needed : {"model", "dataset"}) {
      if (cell(needed).empty())
        throw refuse(fmt::format("the {} has no name", needed), "name it on every line");
    }
    const std::string text = cell("score");
    const std::optional<Number> number = parse_number(text);
    if (!number && !is_missing_value(text)) {
      throw refuse(fmt::format("the score {} is no number", in_quotes(text)),
                   "leave the cell empty if the model has none");
    }
    // No score is in the thousands, so 0,125 and 12.345 have decimals.
    const double value = number ? number->as_decimal() : kUndefined;
    Metric& metric = metric_of(cell("dataset"), lowercase(cell("task")), lowercase(cell("metric")));
    Score& score = metric.by_model[model_called(cell("model"))];
    if (std::isnan(value)) return;
    if (!std::isnan(score.value) && score.value != value) {
      throw refuse(fmt::format("{} has another score on {} in {}", in_quotes(cell("model")),
                               in_quotes(cell("dataset")), score.where),
                   "keep one of them, or name the models or datasets apart");
    }
    score = {value, fmt::format("{}, line {}", file.string(), row.line)};
  }

  std::size_t model_called(const std::string& name) {
    const auto [place, is_new] = model_places_.emplace(name, models_.size());
    if (is_new) models_.push_back(name);
    return place->second;
  }

  Metric& metric_of(const std::string& name, const std::string& task, const std::string& metric) {
    const auto [place, is_new] =
        dataset_places_.emplace(std::pair(folded(name), task), datasets_.size());
    if (is_new) datasets_.push_back({name, task});
    std::vector<Metric>& metrics = datasets_[place->second].metrics;
    const auto own = std::ranges::find(metrics, metric, &Metric::name);
    return own == metrics.end() ? metrics.emplace_back(Metric{metric}) : *own;
  }

  // eval writes them as NAME/SECTION, after the whole.
  bool is_section(const Dataset& dataset) const {
    return dataset.task == "analogy" && std::ranges::any_of(datasets_, [&](const Dataset& whole) {
             return whole.task == dataset.task && dataset.name.starts_with(whole.name + '/');
           });
  }

  void check_metrics(std::span<const std::string> asked) const {
    std::vector<std::string> known;
    for (const Dataset& dataset : datasets_) {
      for (const Metric& metric : dataset.metrics) {
        if (!metric.name.empty() && std::ranges::count(known, metric.name) == 0)
          known.push_back(metric.name);
      }
    }
    for (const std::string& name : asked) {
      if (std::ranges::count(known, name) > 0) continue;
      throw input_error(
          fmt::format("{}: no score has the metric {}", option("metric"), in_quotes(name)),
          known.empty() ? "the scores name no metrics" : "they have " + comma_list(known));
    }
  }

  std::vector<std::string> models_;
  std::map<std::string, std::size_t> model_places_;
  std::vector<Dataset> datasets_;
  std::map<std::pair<std::string, std::string>, std::size_t> dataset_places_;
};

}  // namespace

ScoreSheet read_score_files(std::span<const std::filesystem::path> files,
                            std::span<const std::string> metrics, Observer* observer) {
  ScoreReader reader;
  for (const std::filesystem::path& file : files) reader.read(file, observer);
  return std::move(reader).finish(metrics);
}

}  // namespace rsa
