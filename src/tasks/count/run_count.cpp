#include "tasks/count/run_count.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <optional>

#include "base/input_error.hpp"
#include "base/option_name.hpp"
#include "base/parallel.hpp"
#include "base/stage_progress.hpp"
#include "base/wording.hpp"
#include "tasks/count/output.hpp"
#include "tasks/count/reading.hpp"
#include "tasks/study/input_checks.hpp"

namespace rsa::count {
namespace {

// An option that would do nothing is more likely a slip than meant.
void refuse_idle(bool is_idle, const std::string& spelled, std::string_view contexts) {
  if (!is_idle) return;
  throw input_error(fmt::format("{} is only for {}", spelled, contexts),
                    "leave it out, or choose another " + option("context"));
}

Context checked_context(const Options& options) {
  if (!options.context) {
    throw input_error(option("context") + " is missing",
                      "give window:N, filtered, typed or document");
  }
  require_within("max_contexts", options.max_contexts.value_or(1), {1, INT32_MAX});
  const ContextKind kind = options.context->kind;
  const bool is_syntactic = kind == ContextKind::filtered || kind == ContextKind::typed;
  refuse_idle(options.weight == Weight::harmonic && kind != ContextKind::window,
              option("weight", "harmonic"), "windows");
  refuse_idle(options.documents && kind != ContextKind::document, option("documents"), "documents");
  refuse_idle(options.dependencies.columns && !is_syntactic, option("dependency_columns"),
              "dependencies");
  refuse_idle(options.dependencies.enhanced && !is_syntactic, option("enhanced"), "dependencies");
  return *options.context;
}

void report_empty_rows(const Counts& counts, Observer& observer) {
  const std::vector<std::int64_t>& starts = counts.matrix().row_starts;
  const auto first = std::ranges::adjacent_find(starts);
  if (first == starts.end()) return;
  std::size_t empty = 0;
  for (auto row = first; row + 1 != starts.end(); ++row) empty += row[0] == row[1] ? 1 : 0;
  observer.note(
      fmt::format("Rows of zeros: {}, such as {}. A model list can skip them with zeros=missing",
                  empty, in_quotes(counts.words()[first - starts.begin()].word)));
}

}  // namespace

Counts::Counts(const Options& options, Context context, const std::filesystem::path& folder,
               Observer& observer)
    : store_(memory_for(options) / 2, folder),
      corpus_(read_for_counting(options, store_, observer)),
      contexts_(contexts_of(corpus_, context, options.weight)),
      matrix_(count_matrix(
          corpus_, *contexts_, options,
          {threads_for(options), MemoryBudget(memory_for(options)), store_, observer})) {
  if (store_.spilled() > 0) {
    observer.note(fmt::format("{} went to a temporary file, to stay within {}",
                              byte_size(store_.spilled()), option("memory")));
  }
}

std::unique_ptr<Counts> run_count(const Options& options, Observer& observer) {
  const Context context = checked_context(options);
  std::optional<MatrixFiles> files;
  if (!options.out.empty()) files.emplace(options);
  std::unique_ptr<Counts> counts;
  with_threads(threads_for(options), [&] {
    counts = std::make_unique<Counts>(options, context, files ? files->folder() : "", observer);
  });
  report_empty_rows(*counts, observer);
  stop_if_asked(observer);
  if (files) files->write(*counts, options.made_by);
  return counts;
}

}  // namespace rsa::count
