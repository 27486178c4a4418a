#include <fmt/format.h>

#include "base/wording.hpp"
#include "cli/command.hpp"
#include "cli/console.hpp"
#include "cli/help_tables.hpp"
#include "cli/stop_signals.hpp"
#include "cli/study_settings.hpp"
#include "compare/stage_times.hpp"
#include "report/analysis/model_groups.hpp"
#include "report/analysis/summary_tables.hpp"
#include "report/analysis/target_tables.hpp"
#include "rsa/study.hpp"

namespace rsa::cli {
namespace {

std::string closing_tables(const Result& result) {
  std::string text;
  const std::vector<MeasureAnalysis> held = analyse(result);
  for (const SummaryTable& table :
       {agreement_table(held.front()), mantel_table(result, held.front()), measures_table(held),
        groups_table(result, held.front())}) {
    if (!table.has_rows()) continue;
    if (!text.empty()) text += '\n';
    text += fmt::format("{}:\n{}\n", table.title, text_table(table.alignment, table.cells));
  }
  for (const TargetAnalysis& bucket : analyse_target(result)) {
    const SummaryTable table = target_table(result, bucket);
    text += fmt::format("\n{}:\n{}\n{}\n", table.title, text_table(table.alignment, table.cells),
                        table.note);
  }
  return text;
}

class StudyCommand final : public Command {
 public:
  Usage usage() override {
    return {
        .name = "",
        .summary =
            "Measures how far embedding models agree on which words are similar, for every pair of "
            "models. This is Representational Similarity Analysis. Terms:",
        .options = settings_.table(),
        .footer = formats_help() + list_help() + geometries_help() + measures_help() +
                  "Examples:\n"
                  "  rsa-gpu --models list.txt --samples 100 --bucket low-freq\n"
                  "  rsa-gpu --models list.txt --lexicon counts.tsv --bucket paper --dry-run\n\n"
                  "A run that was stopped or killed resumes when the same command is run again.\n"
                  "Exit status: 0 done, 1 failed while running, 2 wrong usage or input.",
        .terms = {"model", "a file that gives each word a vector", "sample",
                  "some words that all the models have, drawn at random", "bucket",
                  "the words that samples are drawn from, such as the rare ones", "RSM",
                  "a model's similarities for all pairs of a sample's words", "measure",
                  "how alike two models are", "rho",
                  "Spearman's rank correlation, the measure that is always given", "lexicon",
                  "a table of words with their counts and parts of speech (pos)"}};
  }

  void run(const std::string& command_line) override {
    Stopwatch stopwatch;
    options_.command = command_line;
    settings_.name_output();
    // A run accepts an output that is there only as its own finished work.
    std::error_code absent;
    const bool is_finished = !options_.force && std::filesystem::exists(options_.out, absent);
    if (settings_.dry_run) return check(is_finished);
    const Result result = run_until_stopped();
    if (settings_.quiet) return;
    if (!options_.shard) print(closing_tables(result));
    print(is_finished ? fmt::format("{} is finished already; --force computes it again\n",
                                    options_.out.string())
                      : fmt::format("Wrote {} after {}\n", options_.out.string(),
                                    duration(stopwatch.lap())));
  }

 private:
  void check(bool is_finished) const {
    Console console(settings_.quiet ? Console::Notes::dropped : Console::Notes::printed);
    check_study(options_, console);
    if (is_finished) return;
    console.note(fmt::format("The inputs are sound. Without --dry-run, this writes {}",
                             options_.out.string()));
  }

  Result run_until_stopped() const {
    const StopSignals signals;
    try {
      Console console(settings_.quiet ? Console::Notes::dropped : Console::Notes::logged);
      return run_study(options_, console);
    } catch (const Stopped& stop) {
      log(fmt::format("rsa-gpu: {}\n", stop.what()));
      StopSignals::end_process();
    }
  }

  StudySettings settings_;
  StudyOptions& options_ = settings_.options;
};

}  // namespace

std::unique_ptr<Command> study_command() { return std::make_unique<StudyCommand>(); }

}  // namespace rsa::cli
