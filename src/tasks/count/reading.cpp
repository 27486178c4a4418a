#include "tasks/count/reading.hpp"

#include <fmt/format.h>

#include "base/input_error.hpp"
#include "base/machine.hpp"
#include "base/memory_budget.hpp"
#include "base/option_name.hpp"
#include "base/parallel.hpp"
#include "base/wording.hpp"
#include "tasks/study/input_checks.hpp"

namespace rsa::count {
namespace {

void report_documents(const corpus::NumberedCorpus& corpus, const Options& options,
                      Observer& observer) {
  const std::size_t unmarked = corpus.unmarked_files();
  const std::string cause = fmt::format("no document is marked in {}", counted(unmarked, "file"));
  if (unmarked > 0 && !options.documents) {
    observer.note(
        fmt::format("As {}, each sentence there is one; see {}", cause, option("documents")));
  } else if (unmarked > 0 && options.documents == corpus::DocumentUnit::marked) {
    observer.warning(cause + ", so each such file is one");
  }
  if (corpus.documents() == 1) {
    observer.warning("the corpus is a single document; see " + option("documents"));
  }
}

}  // namespace

std::size_t threads_for(const Options& options) {
  require_within("threads", options.threads.value_or(1), {1, kMostThreads});
  return options.threads.value_or(available_cores());
}

std::size_t memory_for(const Options& options) {
  return options.memory.value_or(default_working_memory());
}

corpus::NumberedCorpus read_for_counting(const Options& options, SpillStore& store,
                                         Observer& observer) {
  if (options.corpus.files.empty()) throw input_error("no corpus is given", "name its files");
  corpus::NumberingOptions numbering = {options.corpus, options.documents, {}};
  if (options.has(ContextKind::filtered) || options.has(ContextKind::typed)) {
    numbering.dependencies = options.dependencies;
    numbering.dependencies->labelled = options.has(ContextKind::typed);
  }
  const std::size_t threads =
      MemoryBudget(memory_for(options) / 2).fitting(corpus::kNumberingBytes, threads_for(options));
  corpus::NumberedCorpus corpus(numbering, options.subsampling, threads, store, observer);
  if (options.has(ContextKind::document)) report_documents(corpus, options, observer);
  return corpus;
}

}  // namespace rsa::count
