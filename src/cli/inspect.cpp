#include "models/inspect.hpp"

#include <fmt/core.h>

#include <cmath>
#include <nlohmann/json.hpp>

#include "cli/command.hpp"
#include "cli/console.hpp"
#include "core/input_error.hpp"
#include "core/wording.hpp"

namespace rsa::cli {
namespace {

const char* name_of(Precision precision) {
  return precision == Precision::float32 ? "float32" : "float64";
}

std::string as_json(const ModelFacts& facts) {
  const nlohmann::ordered_json json = {{"format", facts.format},
                                       {"rows", facts.rows},
                                       {"words", facts.words},
                                       {"dim", facts.dim},
                                       {"precision", name_of(facts.precision)},
                                       {"dropped",
                                        {{"not_words", facts.dropped.not_words},
                                         {"invalid_utf8", facts.dropped.invalid_utf8},
                                         {"repeated_words", facts.dropped.repeated_words}}},
                                       {"zero_rows", facts.zero_rows},
                                       {"repeated_rows", facts.repeated_rows},
                                       {"mean_cosine", facts.mean_cosine},
                                       {"notes", facts.notes}};
  return json.dump(2) + "\n";
}

std::string as_text(const ModelFacts& facts) {
  const auto& [not_words, invalid_utf8, repeated_words] = facts.dropped;
  std::vector<std::string> cells = {
      "format",
      facts.format,
      "words",
      std::to_string(facts.words),
      "dim",
      fmt::format("{}, read as {}", facts.dim, name_of(facts.precision)),
      "dropped rows",
      fmt::format("{} not whole words, {} not UTF-8, {} repeated words", not_words, invalid_utf8,
                  repeated_words),
      "zero rows",
      std::to_string(facts.zero_rows),
      "repeated rows",
      std::to_string(facts.repeated_rows),
      "mean cosine",
      std::isnan(facts.mean_cosine) ? "-" : fmt::format("{:.6f}", facts.mean_cosine)};
  for (const std::string& note : facts.notes) cells.insert(cells.end(), {"note", note});
  return text_table("ll", cells) + "\n";
}

class InspectCommand final : public Command {
 public:
  Usage usage() override {
    return {
        .name = "inspect",
        .summary = "Read one model whole, and say what it holds",
        .options = {{"model", "MODEL", into(source_.path), "The model's file or folder"},
                    {"--vocab", "FILE", into(source_.vocab), "The words of a bare matrix"},
                    {"--tensor", "NAME", into(source_.tensor), "Which matrix of a file to read"},
                    {"--member", "NAME", into(source_.member), "Which file of an archive to read"},
                    {"--accept-row-count", "", into(reading_.accept_row_count),
                     "Read the rows that are there, whatever the header says"},
                    {"--json", "", into(json_), "Print the facts as JSON"}},
        .footer = "Example:\n  rsa-gpu inspect glove.6B.zip --member glove.6B.50d.txt"};
  }

  void run(const std::string& /*command_line*/) override {
    if (source_.path.empty()) throw input_error("no model is given", "use: rsa-gpu inspect MODEL");
    const ModelFacts facts = inspect(*open_model(source_, reading_));
    print(json_ ? as_json(facts) : as_text(facts));
  }

 private:
  ModelSource source_;
  ReadOptions reading_;
  bool json_ = false;
};

}  // namespace

std::unique_ptr<Command> inspect_command() { return std::make_unique<InspectCommand>(); }

}  // namespace rsa::cli
