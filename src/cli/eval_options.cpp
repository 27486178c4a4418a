#include "cli/eval_options.hpp"

#include <fmt/format.h>

#include "base/input_error.hpp"
#include "io/numbers.hpp"

namespace rsa::cli {
namespace {

eval::Unknown parse_unknown(const std::string& text) {
  if (text == "drop") return eval::Unknown::drop;
  if (text == "wrong") return eval::Unknown::wrong;
  throw input_error(fmt::format("{} is neither drop nor wrong", in_quotes(text)), "");
}

std::optional<std::size_t> parse_max_words(const std::string& text) {
  if (text == "all") return std::nullopt;
  if (const auto number = whole_number(text); number > 0U) return number;
  throw input_error(fmt::format("{} is not a number of words", in_quotes(text)),
                    "write digits alone, such as 30000, or all");
}

}  // namespace

std::vector<Option> eval_options(eval::Options& options, bool& quiet) {
  const Binding unknown = {
      .set = [&options](const std::string& text) { options.policy.unknown = parse_unknown(text); },
      .initial = "drop"};
  const Binding max_words = {
      .set =
          [&options](const std::string& text) { options.policy.max_words = parse_max_words(text); },
      .initial = std::to_string(options.policy.max_words.value_or(0))};
  return {
      {"--models", "FILE...", into(options.models, options.more_lists),
       "One or more lists of models: a path, or name,path, on each line. Formats and further "
       "fields "
       "are listed below"},
      {"--tasks", "FILE", into(options.tasks),
       "The list of datasets: task,path on each line. A task is similarity, relatedness, "
       "synonymy, categorization or analogy"},
      {"--out", "FILE", into(options.out),
       "The scores, as CSV. FILE.json records how they were made"},
      {"--answers", "FILE", into(options.answers), "Also write the answer to each analogy, as CSV"},
      {"--factors", "FILE", into(options.factors),
       "A table of the models' properties. Tests which of them go with better scores"},
      {"--keep-case", "", into(options.policy.keep_case), "Match words only in the same case"},
      {"--unknown", "drop|wrong", unknown,
       "Leave out the items with a word that a model lacks, or count them against it"},
      {"--common-items", "", into(options.policy.common_items),
       "Score all models on just the items that every one covers"},
      {"--max-words", "N|all", max_words, "Use only the first N words of each model"},
      {"--allow-question-words", "", into(options.policy.allow_question_words),
       "Let a, b or c be the answer to a : b = c : ?"},
      {"--seed", "N", into(options.policy.seed),
       "The same seed gives the same clusters in categorization"},
      {"--restarts", "N", into(options.policy.restarts),
       "Runs of the clustering (k-means), of which the best counts"},
      {"--accept-row-count", "", into(options.accept_row_count),
       "Read a model whose header names another number of rows than it has"},
      {"--device", "NAME", into(options.device),
       "For analogies: auto, cpu, cuda, or certain GPUs such as cuda:0,1"},
      {"--threads", "N", into(options.threads), "CPU threads (default: every core)"},
      {"--memory", "SIZE", bytes_into(options.memory),
       "Limit on working buffers, such as 400M or 8G (default: half of the memory)"},
      {"--force", "", into(options.force), "Replace the output files if they exist"},
      {"--quiet", "", into(quiet), "Print only warnings and errors"}};
}

}  // namespace rsa::cli
