#include "rsa/compare.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/input_error.hpp"
#include "base/option_name.hpp"
#include "base/parallel.hpp"
#include "base/wording.hpp"
#include "tasks/study/comparer.hpp"
#include "tasks/study/finished_samples.hpp"
#include "tasks/study/given_study.hpp"
#include "tasks/study/memory_model.hpp"
#include "tasks/study/method.hpp"

namespace rsa {
namespace {

StudyOptions as_study(const CompareOptions& options) {
  StudyOptions study;
  study.measures = options.measures;
  study.neighbours = options.neighbours;
  study.permutations = options.permutations;
  study.seed = options.seed;
  study.per_word = options.per_word;
  study.control = options.control;
  study.bootstrap = options.bootstrap;
  study.target = options.target;
  study.whole = options.whole;
  study.device = options.device;
  study.threads = options.threads;
  study.memory = options.memory;
  return study;
}

void require_one_sample(const Inputs& inputs, const StudyOptions& options) {
  const std::size_t rows = inputs.models.front()->rows();
  for (std::size_t i = 1; i < inputs.models.size(); ++i) {
    if (inputs.models[i]->rows() == rows) continue;
    throw input_error(
        fmt::format("model {} has {}, but {} has {}", in_quotes(inputs.listed[i].name),
                    counted(inputs.models[i]->rows(), "row"), in_quotes(inputs.listed[0].name),
                    rows),
        "rows are matched by position; a study matches them by their words");
  }
  const std::size_t most = options.whole ? kMostPoolWords : kMostSampleWords;
  if (rows < kFewestSampleWords || rows > most) {
    throw input_error(fmt::format("the models have {}, but a comparison takes {} to {}",
                                  counted(rows, "row"), kFewestSampleWords, most),
                      rows > most && !options.whole
                          ? fmt::format("{} takes up to {}", option("whole"), kMostPoolWords)
                          : "");
  }
}

// The words that label the rows of all models, if any model has some.
std::span<const std::string> common_words(std::span<const ListedModel> models) {
  std::span<const std::string> words;
  for (const ListedModel& listed : models) {
    if (!listed.matrix || !listed.source.key.empty()) continue;
    const MatrixModel& model = *listed.matrix;
    if (words.empty()) words = model.words;
    // A wrong count is reported with the model's name, as it is opened.
    if (model.words.size() != words.size()) continue;
    const auto [one, other] = std::ranges::mismatch(words, model.words);
    if (one == words.end()) continue;
    throw input_error(fmt::format("row {} is {} in one model, but {} in another",
                                  one - words.begin() + 1, in_quotes(*one), in_quotes(*other)),
                      "rows are matched by position; a study matches them by their words");
  }
  if (const auto empty = std::ranges::find(words, ""); empty != words.end()) {
    throw input_error(fmt::format("the word of row {} is empty", empty - words.begin() + 1),
                      "give each row a word, or give no words");
  }
  return words;
}

Result compare_rows(const StudyOptions& options, std::span<const ListedModel> models,
                    Observer& observer) {
  Inputs inputs = open_inputs(options, Faults::first, observer, models);
  require_one_sample(inputs, options);
  PlannedStudy study = plan_by_position(std::move(inputs), options, observer);
  const auto comparer = start_comparer(study, nullptr, options, observer);
  study.result.provenance.device = comparer->device();
  study.rows->want(study.word_ids(0));
  study.rows->select(Faults::first);
  FinishedSamples finished(study, FinishedSamples::Values::kept, observer);
  comparer->compare(finished.pending(), [&](const Outcome& outcome) { finished.add(outcome); });
  finished.report();
  return std::move(study.result);
}

}  // namespace

Result compare_by_position(StudyOptions options, std::vector<ListedModel> in_memory,
                           Observer& observer) {
  if (in_memory.empty())
    throw input_error("no models were given", "a comparison needs two or more");
  options.sample_size = kMostSampleWords;  // The rows decide, once they are known to be sound.
  check_options(options);
  const std::span<const std::string> words = common_words(in_memory);
  for (auto& [name, source, model] : in_memory) {
    if (model && model->words.empty() && model->matrix.rows == words.size()) model->words = words;
  }
  Result result;
  with_threads(thread_count(options), [&] { result = compare_rows(options, in_memory, observer); });
  return result;
}

Result compare(std::span<const MatrixModel> models, const CompareOptions& options,
               Observer& observer) {
  return compare_by_position(as_study(options), with_matrices({}, models), observer);
}

}  // namespace rsa
