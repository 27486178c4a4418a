#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "analysis/delimited_output.hpp"
#include "analysis/pair_file.hpp"
#include "analysis/summary_tables.hpp"
#include "cli/command.hpp"
#include "cli/console.hpp"
#include "core/input_error.hpp"
#include "core/wording.hpp"

namespace rsa::cli {
namespace {

using Json = nlohmann::ordered_json;  // It writes NaN as null.

Json bucket_json(const Result& result, const Agreement& bucket) {
  const auto pair_json = [&](const PairAgreement& pair) -> Json {
    return {{"model_a", result.models[pair.a]},
            {"model_b", result.models[pair.b]},
            {"mean", pair.mean}};
  };
  const std::vector<PairAgreement> ranked = bucket.ranked();
  return {{"mean", bucket.over_pairs.mean},
          {"median", bucket.over_pairs.median},
          {"sd", bucket.over_pairs.sd},
          {"pairs", bucket.over_pairs.count},
          {"samples", bucket.bucket->samples.count()},
          {"nan_cells", bucket.undefined},
          {"closest", ranked.empty() ? Json() : pair_json(ranked.front())},
          {"furthest", ranked.empty() ? Json() : pair_json(ranked.back())}};
}

std::string as_json(const Result& result, const std::vector<MeasureAnalysis>& analyses) {
  Json json = {{"buckets", Json::object()}, {"comparisons", Json::array()}};
  for (const auto& [measure, buckets, comparisons] : analyses) {
    const std::string name(measure.name);
    for (const Agreement& bucket : buckets) {
      json["buckets"][bucket.name()][name] = bucket_json(result, bucket);
    }
    for (const auto& [a, b, difference, test, p_holm] : comparisons) {
      json["comparisons"].push_back({{"a", a},
                                     {"b", b},
                                     {"measure", name},
                                     {"mean_difference", difference},
                                     {"pairs", test.count},
                                     {"V", test.v},
                                     {"p", test.p},
                                     {"p_holm", p_holm},
                                     {"exact", test.exact}});
    }
  }
  return json.dump(2) + "\n";
}

std::string as_text(const Result& result, const std::vector<MeasureAnalysis>& analyses) {
  std::string text;
  for (const MeasureAnalysis& analysis : analyses) {
    for (const SummaryTable& table : {agreement_table(analysis), extremes_table(result, analysis),
                                      comparison_table(analysis)}) {
      if (!table.has_rows()) continue;
      text += fmt::format("{}{}:\n{}\n", text.empty() ? "" : "\n", table.title,
                          text_table(table.alignment, table.cells));
      if (!table.note.empty()) text += table.note + "\n";
    }
    for (const std::string& sentence : cautions(analysis)) text += "\n" + sentence + "\n";
  }
  return text;
}

class SummaryCommand final : public Command {
 public:
  Usage usage() override {
    return {.name = "summary",
            .summary = "Print a result's statistics, and test its buckets against each other",
            .options = {{"result", "RESULT", into(result_), "The result of a run"},
                        {"--json", "", into(json_), "Print them as JSON"},
                        {"--csv", "", into(csv_),
                         "Print each pair's mean, sd and 95% interval in each bucket instead"},
                        {"--pairs", "FILE", into(pairs_),
                         "Print a line per bucket for the pairs in FILE: two names a line, with a "
                         "tab between"}},
            .footer = "Example:\n  rsa-gpu summary rsa.h5 --csv > pairs.csv"};
  }

  void run(const std::string& /*command_line*/) override {
    if (result_.empty()) throw input_error("no result is given", "use: rsa-gpu summary RESULT");
    if ((json_ && csv_) || ((json_ || csv_) && !pairs_.empty())) {
      throw input_error("--json, --csv and --pairs exclude each other", "give one of them");
    }
    const Result result = read_result(result_);
    const std::vector<MeasureAnalysis> analyses = analyse(result);
    if (json_) {
      print(as_json(result, analyses));
    } else if (csv_) {
      print(pairs_csv(result, analyses));
    } else if (!pairs_.empty()) {
      print(chosen_pairs_tsv(result, read_pair_file(pairs_, result.models)));
    } else {
      print(as_text(result, analyses));
      return;
    }
    // Output for programs has no place for these.
    Console console(Console::Notes::dropped);
    for (const MeasureAnalysis& analysis : analyses) {
      for (const std::string& sentence : cautions(analysis)) console.warning(sentence);
    }
  }

 private:
  std::filesystem::path result_;
  std::filesystem::path pairs_;
  bool json_ = false;
  bool csv_ = false;
};

}  // namespace

std::unique_ptr<Command> summary_command() { return std::make_unique<SummaryCommand>(); }

}  // namespace rsa::cli
