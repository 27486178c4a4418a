#include "cli/count_options.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>

#include "base/input_error.hpp"
#include "base/wording.hpp"
#include "io/numbers.hpp"

namespace rsa::cli {
namespace {

// `names` are in the order of Choice.
template <class Choice>
Choice choice_named(const std::string& text, const std::vector<std::string>& names) {
  const auto found = std::ranges::find(names, text);
  if (found != names.end()) return static_cast<Choice>(found - names.begin());
  throw input_error(fmt::format("{} is none of {}", in_quotes(text), comma_list(names)),
                    did_you_mean(text, names));
}

count::Context parse_context(const std::string& text) {
  constexpr std::string_view kWindow = "window:";
  if (!text.starts_with("window")) {
    return {choice_named<count::ContextKind>(text, {"window:N", "filtered", "typed", "document"})};
  }
  const std::size_t reach =
      text.starts_with(kWindow) ? whole_number(text.substr(kWindow.size())).value_or(0) : 0;
  if (reach > 0 && reach <= count::kWidestReach) return {count::ContextKind::window, reach};
  throw input_error(
      fmt::format("{} is not a window of 1 to {} words", in_quotes(text), count::kWidestReach),
      "write window:2 for two words on either side");
}

double parse_threshold(const std::string& text) {
  double threshold = 0;
  const char* const end = text.data() + text.size();
  if (std::from_chars(text.data(), end, threshold).ptr == end && threshold > 0 && threshold < 1) {
    return threshold;
  }
  throw input_error(fmt::format("{} is not a share above 0 and below 1", in_quotes(text)),
                    "the paper's is 1e-5; without this option no token is dropped");
}

corpus::DependencyColumns parse_dependency_columns(const std::string& text) {
  constexpr std::size_t kMostColumns = 100;
  const std::size_t mark = std::min(text.find_first_of(":,"), text.size());
  const std::size_t head = whole_number(text.substr(0, mark)).value_or(0);
  const std::size_t relation =
      whole_number(text.substr(std::min(mark + 1, text.size()))).value_or(0);
  if (head != relation && std::min(head, relation) > 1 &&
      std::max(head, relation) <= kMostColumns) {
    return {head, relation};
  }
  throw input_error(fmt::format("{} is not two columns after the first", in_quotes(text)),
                    "count from 1, and write the head's and then the relation's, as in 6:7");
}

}  // namespace

std::vector<Option> count_options(count::Options& options, bool& quiet) {
  using Text = const std::string&;
  const Binding context = {[&options](Text text) { options.context = parse_context(text); }};
  const Binding weight = {
      .set =
          [&options](Text text) {
            options.weight = choice_named<count::Weight>(text, {"count", "harmonic", "ppmi"});
          },
      .initial = "count"};
  const Binding format = {
      [&options](Text text) { options.corpus.format = corpus::format_named(text); }};
  const Binding subsample = {
      [&options](Text text) { options.subsampling.threshold = parse_threshold(text); }};
  const Binding documents = {[&options](Text text) {
    options.documents =
        choice_named<corpus::DocumentUnit>(text, {"marked", "paragraph", "sentence", "file"});
  }};
  const Binding columns = {
      [&options](Text text) { options.dependencies.columns = parse_dependency_columns(text); }};
  return {
      {"corpus", "FILE...", into(options.corpus.files),
       "Plain, tagged or parsed text, compressed or not; - is standard input"},
      {"--context", "KIND", context, "window:N, filtered, typed or document"},
      {"--out", "NAME.npz", into(options.out),
       "The matrix, for SciPy. NAME.vocab names its rows, and NAME.contexts its columns"},
      {"--weight", "NAME", weight, "count, ppmi, or harmonic for 1 / distance"},
      {"--min-count", "N", into(options.corpus.min_count),
       "Leave out rarer words, before windows are taken"},
      {"--lowercase", "", into(options.corpus.lowercase),
       "Count words together whatever their case"},
      {"--subsample", "T", subsample,
       "Keep a token with probability sqrt(T / its word's share of the corpus), as with 1e-5"},
      {"--seed", "N", into(options.subsampling.seed), "The same seed drops the same tokens"},
      {"--max-contexts", "N", into(options.max_contexts), "Keep only the most frequent contexts"},
      {"--min-context-count", "N", into(options.min_context_count), "Leave out rarer contexts"},
      {"--documents", "UNIT", documents,
       "marked, paragraph, sentence or file (default: marked, or in a file without marks "
       "sentence)"},
      {"--dependency-columns", "H:R", columns,
       "Where a vertical file has each token's head and relation, from 1"},
      {"--enhanced", "", into(options.dependencies.enhanced),
       "Count CoNLL-U's enhanced dependencies too"},
      {"--format", "NAME", format, corpus::format_names() + " (default: by each file's content)"},
      {"--threads", "N", into(options.threads), "CPU threads (default: every core)"},
      {"--memory", "SIZE", bytes_into(options.memory),
       "Limit on working buffers, such as 400M or 8G. The rest goes to disk (default: half of the "
       "memory)"},
      {"--force", "", into(options.force), "Replace the output files if they exist"},
      {"--quiet", "", into(quiet), "Print only warnings and errors"}};
}

}  // namespace rsa::cli
