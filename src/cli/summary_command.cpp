#include <fmt/format.h>

#include <cstdint>

#include "base/input_error.hpp"
#include "base/wording.hpp"
#include "cli/command.hpp"
#include "cli/console.hpp"
#include "report/analysis/delimited_output.hpp"
#include "report/analysis/model_groups.hpp"
#include "report/analysis/model_matrix.hpp"
#include "report/analysis/pair_file.hpp"
#include "report/analysis/summary_json.hpp"
#include "report/analysis/summary_tables.hpp"
#include "report/analysis/target_tables.hpp"
#include "tasks/summary.hpp"

namespace rsa::cli {
namespace {

void add_table(std::string& text, const SummaryTable& table) {
  text += fmt::format("{}{}:\n{}\n", text.empty() ? "" : "\n", table.title,
                      text_table(table.alignment, table.cells));
  if (!table.note.empty()) text += table.note + "\n";
}

// Those that are no wider than `columns`.
void add_matrices(std::string& text, const Result& result, const MeasureAnalysis& analysis,
                  std::size_t columns) {
  if (result.models.size() > columns) return;
  for (const Agreement& bucket : analysis.buckets) {
    const SummaryTable matrix = matrix_table(result, analysis, bucket);
    // Its header is as long as any line.
    if (text_table(matrix.alignment, matrix.cells).find('\n') <= columns) add_table(text, matrix);
  }
}

std::string groups_text(const Result& result, std::span<const MeasureAnalysis> shown) {
  std::string text;
  for (const MeasureAnalysis& analysis : shown) add_table(text, groups_table(result, analysis));
  return text;
}

std::string as_text(const Result& result, std::span<const MeasureAnalysis> shown,
                    std::span<const MeasureAnalysis> held, std::size_t matrix_columns) {
  std::string text;
  const auto add = [&](const SummaryTable& table) {
    if (table.has_rows()) add_table(text, table);
  };
  for (const MeasureAnalysis& analysis : shown) {
    add(agreement_table(analysis));
    add(mantel_table(result, analysis));
    add(extremes_table(result, analysis));
    add(comparison_table(analysis));
  }
  add(measures_table(held));
  for (const MeasureAnalysis& analysis : shown) {
    add(groups_table(result, analysis));
    add_matrices(text, result, analysis, matrix_columns);
  }
  for (const TargetAnalysis& bucket : analyse_target(result)) {
    add_table(text, target_table(result, bucket));
    add(differences_table(result, bucket));
  }
  for (const std::string& sentence : cautions(result, shown)) text += "\n" + sentence + "\n";
  if (result.method.per_word)
    text += "\n--words lists the words that the models agree on most and least.\n";
  return text;
}

class SummaryCommand final : public Command {
 public:
  Usage usage() override {
    return {
        .name = "summary",
        .summary = "Print a result's statistics, and test its buckets against each other",
        .options =
            {{"result", "RESULT", into(result_), "The result of a run"},
             {"--measure", "NAME,...", lists_into(measures_),
              "The measures to print, or 'all' (default: spearman, but all with --json and --csv)"},
             {"--json", "", into(json_), "Print them as JSON"},
             {"--csv", "", into(csv_),
              "Print each pair's mean, sd and 95% interval in each bucket instead"},
             {"--pairs", "FILE", into(pairs_),
              "Print a line per bucket for the pairs in FILE: two names a line, with a "
              "tab between"},
             {"--groups", "", into(groups_),
              "Print only the means within and between groups of models. Goes with --csv"},
             {"--target", "", into(target_),
              "Print only the models' scores from a run with --target. Goes with --csv"},
             {"--differences", "", into(differences_),
              "Print only the tests between those scores, for all pairs. Goes with --csv"},
             {"--matrix", "", into(matrix_),
              "Add each bucket's matrix of models (default: in a terminal that it fits)"},
             {"--words", "", into(words_),
              "List the words that the models agree on most and least, from a run with "
              "--per-word. Goes with --json or --csv, and with --pairs to look at those alone"},
             {"--top", "N", into(top_),
              fmt::format(
                  "How many words from each end (default: {}, but all with --json and --csv)",
                  kUsualTop)}},
        .footer =
            "Examples:\n  rsa-gpu summary rsa.h5 --csv > pairs.csv\n  rsa-gpu summary rsa.h5 "
            "--words --top 25"};
  }

  void run(const std::string& /*command_line*/) override {
    check_options();
    const Result result = read_result(result_);
    if (groups_) check_group_summary(result, words_ || !pairs_.empty());
    words_ && !target_ && !differences_ ? print_words(result) : print_measures(result);
  }

 private:
  static constexpr std::size_t kUsualTop = 10;

  void check_options() const {
    if (result_.empty()) throw input_error("no result is given", "use: rsa-gpu summary RESULT");
    if ((json_ && csv_) || ((json_ || csv_) && !pairs_.empty() && !words_)) {
      throw input_error("--json, --csv and --pairs exclude each other", "give one of them");
    }
    if (matrix_ &&
        (json_ || csv_ || words_ || groups_ || target_ || differences_ || !pairs_.empty())) {
      throw input_error("--matrix adds to the plain summary",
                        "give it with no option but --measure");
    }
    check_summary(measures_, words_, top_);
  }

  void print_measures(const Result& result) const {
    auto [held, shown] = summarise_measures(result, measures_);
    if (measures_.empty() && !json_ && !csv_) shown.resize(1);
    if (target_ || differences_) {
      print_target(result, shown);
    } else if (json_) {
      print(summary_json(result, shown));
    } else if (csv_ && groups_) {
      CsvTable table;
      tabulate_groups(result, shown, table);
      print(table.text);
    } else if (csv_) {
      print(pairs_csv(result, shown));
    } else if (groups_) {
      print(groups_text(result, shown));
    } else if (pairs_.empty()) {
      return print(as_text(result, shown, held, matrix_ ? SIZE_MAX : output_columns()));
    } else if (shown.size() == 1) {
      print(chosen_pairs_tsv(result, shown.front().measure, read_pair_file(pairs_, result.models)));
    } else {
      throw input_error("--pairs prints one measure", "name one with --measure, or use --csv");
    }
    // Output for programs has no place for these.
    Console console(Console::Notes::dropped);
    for (const std::string& sentence : cautions(result, shown)) console.warning(sentence);
  }

  void print_target(const Result& result, std::span<const MeasureAnalysis> shown) const {
    const std::vector<TargetAnalysis> buckets = summarise_target(
        result, measures_, (target_ && differences_) || groups_ || words_ || !pairs_.empty());
    if (json_) return print(summary_json(result, shown));
    if (csv_) {
      CsvTable table;
      (target_ ? tabulate_target : tabulate_differences)(result, buckets, table);
      return print(table.text);
    }
    std::string text;
    for (const TargetAnalysis& bucket : buckets) {
      add_table(text, target_ ? target_table(result, bucket)
                              : differences_table(result, bucket, Differences::all));
    }
    print(text);
  }

  void print_words(const Result& result) const {
    const std::vector<BucketWords> buckets = summarise_words(result, result_, pairs_);
    if (json_) return print(words_json(result, buckets, top_));
    if (csv_) return print(words_csv(result, buckets, top_));
    std::string text;
    for (const BucketWords& bucket : buckets) {
      add_table(text, words_table(result, bucket, top_.value_or(kUsualTop)));
    }
    print(text);
  }

  std::filesystem::path result_;
  std::vector<std::string> measures_;
  std::filesystem::path pairs_;
  std::optional<std::size_t> top_;
  bool json_ = false;
  bool csv_ = false;
  bool words_ = false;
  bool groups_ = false;
  bool target_ = false;
  bool differences_ = false;
  bool matrix_ = false;
};

}  // namespace

std::unique_ptr<Command> summary_command() { return std::make_unique<SummaryCommand>(); }

}  // namespace rsa::cli
