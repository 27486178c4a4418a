#include <fmt/format.h>

#include <cmath>
#include <nlohmann/json.hpp>

#include "base/input_error.hpp"
#include "base/wording.hpp"
#include "cli/command.hpp"
#include "cli/console.hpp"
#include "cli/help_tables.hpp"
#include "formats/tables/model_list.hpp"
#include "io/numbers.hpp"
#include "tasks/inspect.hpp"

namespace rsa::cli {
namespace {

const char* name_of(Precision precision) {
  return precision == Precision::float32 ? "float32" : "float64";
}

using Json = nlohmann::ordered_json;  // It writes NaN as null.

Json spectrum_json(const spectrum::Spectrum& found, const InspectOptions& asked) {
  const spectrum::Options& options = asked.of_spectrum;
  return {{"erank", found.erank},
          {"edim", found.edim},
          {"edim_p", options.edim_p},
          {"rank", found.rank},
          {"spectrum_words", found.words},
          {"intrinsic_dim", found.intrinsic_dim},
          {"delta", found.delta},
          {"relative_delta", found.relative_delta},
          {"sample",
           {{"points", found.points},
            {"neighbours", options.neighbours},
            {"seed", options.seed},
            {"geometry", to_string(asked.model.geometry)}}},
          {"singular_values", found.singular_values}};
}

std::vector<std::string> spectrum_cells(const spectrum::Spectrum& found,
                                        const InspectOptions& asked) {
  const spectrum::Options& options = asked.of_spectrum;
  const auto figure = [](double value) {
    return std::isnan(value) ? "-" : fmt::format("{:.5g}", value);
  };
  return {"rank",
          fmt::format("{}, over {}", found.rank, counted(found.words, "word")),
          "erank",
          figure(found.erank),
          "edim",
          fmt::format("{}, with p = {}", figure(found.edim), options.edim_p),
          "sample",
          fmt::format("{} in {} geometry, seed {}", counted(found.points, "point"),
                      to_string(asked.model.geometry), options.seed),
          "intrinsic dim",
          fmt::format("{}, from {} neighbours", figure(found.intrinsic_dim), options.neighbours),
          "hyperbolicity",
          fmt::format("mean delta {}, or {} of the mean distance", figure(found.delta),
                      figure(found.relative_delta))};
}

std::string as_json(const Inspection& found, const InspectOptions& asked) {
  const ModelFacts& facts = found.facts;
  Json json = {{"format", facts.format},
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
  if (found.spectrum) json.update(spectrum_json(*found.spectrum, asked));
  return json.dump(2) + "\n";
}

std::string as_text(const Inspection& found, const InspectOptions& asked) {
  const ModelFacts& facts = found.facts;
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
  if (found.spectrum)
    std::ranges::copy(spectrum_cells(*found.spectrum, asked), std::back_inserter(cells));
  for (const std::string& note : facts.notes) cells.insert(cells.end(), {"note", note});
  return text_table("ll", cells) + "\n";
}

double parse_edim_p(const std::string& text) {
  const auto number = parse_number(text);
  if (number && number->as_decimal() > 0 && number->as_decimal() <= 1) return number->as_decimal();
  throw input_error(fmt::format("{} is not a number above 0 and up to 1", in_quotes(text)), "");
}

class InspectCommand final : public Command {
 public:
  Usage usage() override {
    const Binding edim_p = {
        .set = [this](const std::string& text) { asked_.of_spectrum.edim_p = parse_edim_p(text); },
        .initial = fmt::format("{}", asked_.of_spectrum.edim_p)};
    return {
        .name = "inspect",
        .summary = "Read one model whole, and say what it holds",
        .options =
            {{"model", "MODEL", into(asked_.model.path), "The model's file or folder"},
             {"--vocab", "FILE", into(asked_.model.vocab), "The words of a bare matrix"},
             {"--tensor", "NAME", into(asked_.model.tensor), "Which matrix of a file to read"},
             {"--member", "NAME", into(asked_.model.member), "Which file of an archive to read"},
             {"--columns", "FIRST:LAST", into(asked_.model.columns),
              "The vector's columns in a table, by name or from 1"},
             {"--key", "PATTERN", field("key"),
              "The keys to keep, in which {} is the word and * anything"},
             {"--zeros", "missing", field("zeros"), "A zero row is a word that the model lacks"},
             {"--center", "mean|zscore", field("center"),
              "Centre or standardise each dimension first"},
             {"--accept-row-count", "", into(asked_.reading.accept_row_count),
              "Read the rows that are there, whatever the header says"},
             {"--geometry", "NAME", field("geometry", "cosine"), "One of those listed below"},
             {"--spectrum", "", into(asked_.spectrum),
              "Add erank, edim, the intrinsic dimension and the hyperbolicity"},
             for_spectrum({"--edim-p", "P", edim_p, "The exponent of edim, above 0 and up to 1"}),
             for_spectrum({"--max-words", "N", into(asked_.of_spectrum.max_words),
                           "Measure the spectrum and the sample on the first N words only"}),
             for_spectrum(
                 {"--sample-size", "N", into(asked_.of_spectrum.sample_size),
                  "Words in the sample for the intrinsic dimension and the hyperbolicity"}),
             for_spectrum({"--neighbours", "N", into(asked_.of_spectrum.neighbours),
                           "Of each word, for the intrinsic dimension"}),
             for_spectrum({"--seed", "N", into(asked_.of_spectrum.seed),
                           "The same seed gives the same sample"}),
             for_spectrum(
                 {"--memory", "SIZE", bytes_into(asked_.memory),
                  "Limit on the spectrum's matrices, such as 8G (default: half of the memory)"}),
             {"--threads", "N", into(asked_.threads), "CPU threads (default: every core)"},
             {"--json", "", into(json_), "Print the facts as JSON"}},
        .footer = formats_help() + geometries_help() +
                  "Example:\n  rsa-gpu inspect glove.6B.zip --member glove.6B.50d.txt",
        .terms = {"spectrum", "the singular values of the matrix of all vectors", "erank, edim",
                  "two counts, from the spectrum, of the dimensions in use", "intrinsic dimension",
                  "how many dimensions a word's neighbours spread over", "hyperbolicity",
                  "how far the distances between words are from a tree's"}};
  }

  void run(const std::string& /*command_line*/) override {
    if (asked_.model.path.empty())
      throw input_error("no model is given", "use: rsa-gpu inspect MODEL");
    if (!asked_.spectrum && !spectrum_option_.empty()) {
      throw input_error(spectrum_option_ + " has no effect without --spectrum", "add --spectrum");
    }
    Console console(Console::Notes::logged);
    const Inspection found = inspect_model(asked_, console);
    print(json_ ? as_json(found, asked_) : as_text(found, asked_));
  }

 private:
  Binding field(const char* name, const char* initial = "") {
    return {
        .set = [this, name](const std::string& text) { set_list_field(asked_.model, name, text); },
        .initial = initial};
  }

  Option for_spectrum(Option option) {
    option.binding.set = [this, name = option.name, set = option.binding.set](const auto& text) {
      set(text);
      spectrum_option_ = name;
    };
    return option;
  }

  InspectOptions asked_;
  std::string spectrum_option_;  // One that was given, and needs --spectrum.
  bool json_ = false;
};

}  // namespace

std::unique_ptr<Command> inspect_command() { return std::make_unique<InspectCommand>(); }

}  // namespace rsa::cli
