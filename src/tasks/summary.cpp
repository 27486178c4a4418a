#include "tasks/summary.hpp"

#include <fmt/format.h>

#include "base/input_error.hpp"
#include "base/option_name.hpp"

namespace rsa {
namespace {

void require_rho_alone(std::span<const std::string> measures, std::string_view view) {
  if (measures.empty() || measure_names(measures) == std::vector<std::string>{"spearman"}) return;
  throw input_error(fmt::format("{} goes by Spearman's rho alone", view),
                    "leave out " + option("measures"));
}

}  // namespace

void check_summary(std::span<const std::string> measures, bool words,
                   std::optional<std::size_t> top) {
  if (top && !words) throw input_error(option("top") + " counts words", "add " + option("words"));
  if (top == 0) throw input_error(option("top") + " cannot be 0", "give 1 or more");
  if (words) require_rho_alone(measures, option("words"));
}

void check_group_summary(const Result& result, bool has_words_or_pairs) {
  if (has_words_or_pairs) {
    throw input_error(fmt::format("{} goes with neither {} nor {}", option("groups"),
                                  option("words"), option("pairs")),
                      "give one of them");
  }
  if (!result.groups.empty()) return;
  throw input_error(
      "none of the result's models is in a group",
      "give them group=NAME and run the study again; a finished result just takes the groups");
}

MeasureSummary summarise_measures(const Result& result, std::span<const std::string> measures) {
  const std::vector<MeasureAnalysis> held = analyse(result);
  return {held, measures.empty() ? held : choose_analyses(held, measures)};
}

std::vector<TargetAnalysis> summarise_target(const Result& result,
                                             std::span<const std::string> measures,
                                             bool has_other_view) {
  if (has_other_view) {
    throw input_error(
        fmt::format("{} and {} go with neither each other, {}, {} nor {}", option("target"),
                    option("differences"), option("groups"), option("words"), option("pairs")),
        "give one of them");
  }
  require_rho_alone(measures, "a target");
  if (result.method.target_models.empty()) {
    throw input_error("this result has no target, or has lost some of its models",
                      "run the study again with " + option("target", "GROUP"));
  }
  return analyse_target(result);
}

std::vector<BucketWords> summarise_words(const Result& result, const std::filesystem::path& source,
                                         const std::filesystem::path& pair_file) {
  std::vector<ModelPair> pairs;
  if (result.method.per_word && !pair_file.empty())
    pairs = read_pair_file(pair_file, result.models);
  try {
    return summarise_words(result, pairs);
  } catch (const InputError& error) {
    throw input_error(result.method.per_word ? pair_file : source, error.what(), "");
  }
}

std::vector<BucketWords> summarise_words(const Result& result, std::span<const ModelPair> pairs) {
  if (!result.method.per_word) {
    throw input_error("this result has no values for single words",
                      "run the study again with " + option("per_word"));
  }
  for (const auto& [a, b] : pairs) {
    if (a != b) continue;
    throw input_error(fmt::format("it pairs {} with itself", in_quotes(result.models[a])),
                      option("words") + " compares two different models");
  }
  return analyse_words(result, pairs);
}

}  // namespace rsa
