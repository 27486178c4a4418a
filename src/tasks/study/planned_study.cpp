#include "tasks/study/planned_study.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>
#include <utility>

#include "base/input_error.hpp"
#include "base/machine.hpp"
#include "base/option_name.hpp"
#include "base/wording.hpp"
#include "formats/results/bucket_values.hpp"
#include "formats/results/coverage.hpp"
#include "rsa/study.hpp"
#include "tasks/study/method.hpp"
#include "tasks/study/model_fields.hpp"
#include "tasks/study/word_facts.hpp"

namespace rsa {
namespace {

Plan plan_by_words(const Inputs& inputs, const StudyOptions& options, Observer& observer) {
  std::vector<ModelWords> words;
  for (std::size_t i = 0; i < inputs.models.size(); ++i) {
    const Model* model = inputs.models[i].get();
    words.push_back({inputs.listed[i].name, model->rows(),
                     [model](Row row) { return model->word(row); }, is_partial(inputs.method, i)});
  }
  const Vocabulary vocabulary(words, word_case(options));
  vocabulary.report(observer);
  const Lexicon* lexicon = inputs.lexicon ? &*inputs.lexicon : nullptr;
  Plan plan = make_plan(vocabulary, lexicon, inputs.word_lists, inputs.given, options, observer);
  if (options.per_word) plan.word_facts = look_up_words(plan.words, vocabulary, lexicon);
  return plan;
}

void require_room_for_values(const PlannedStudy& study) {
  const std::size_t memory = usable_memory();
  if (study.value_bytes() <= memory) return;
  const Method& method = study.result.method;
  std::string cause;
  if (method.per_word) {
    cause = option("per_word") + " keeps a number for each word drawn and each pair of models: ";
  } else if (method.bootstrap > 0 && !method.target.empty()) {
    cause = fmt::format("{} keeps each replicate of {} for each sample: ", option("target"),
                        option("bootstrap"));
  }
  throw input_error(fmt::format("the results take {}, and do not fit in {} of memory",
                                byte_size(study.value_bytes()), byte_size(memory)),
                    fmt::format("{}lower {}, or list fewer models", cause, option("samples")));
}

PlannedStudy follow(Plan plan, Inputs inputs, const StudyOptions& options, Observer& observer) {
  PlannedStudy study;
  Result& result = study.result;
  std::vector<Geometry> geometries;
  for (const ListedModel& model : inputs.listed) {
    result.models.push_back(model.name);
    geometries.push_back(model.source.geometry);
  }
  result.groups = groups_of(inputs.listed, observer);
  result.method = std::move(inputs.method);
  result.shared_words = plan.shared_words;
  result.vocabulary_loss = std::move(plan.vocabulary_loss);
  result.words = std::move(plan.words);
  for (Samples& samples : plan.buckets) result.buckets.push_back({std::move(samples), {}});
  result.provenance = {.program_version = std::string(version()),
                       .command = options.command,
                       .device = {},
                       .seed = options.seed,
                       .lowercase = options.lowercase,
                       .inputs = std::move(inputs.files)};
  for (const auto& model : inputs.models) study.models.push_back(model.get());
  study.stamps = std::move(inputs.stamps);
  study.rows = std::make_unique<PlannedRows>(std::move(inputs.models), std::move(geometries),
                                             std::move(plan.rows), observer);
  if (controls_for_frequency(result) && inputs.lexicon) {
    study.rows->add_frequency_control(positive_counts(result.words, *inputs.lexicon));
  }
  if (result.method.per_word) result.word_facts = std::move(plan.word_facts);
  if (options.shard) {
    const std::size_t all = study.sample_count();
    study.mark = keep_share(result, *options.shard);
    observer.note(fmt::format("Shard {}: {} of the {}", to_string(*options.shard),
                              study.sample_count(), counted(all, "sample")));
  }
  require_room_for_values(study);
  return study;
}

}  // namespace

std::size_t PlannedStudy::sample_count() const {
  std::size_t count = 0;
  for (const BucketResult& bucket : result.buckets) count += bucket.samples.count();
  return count;
}

PlannedStudy::Place PlannedStudy::place(std::size_t number) const {
  std::size_t bucket = 0;
  while (number >= result.buckets[bucket].samples.count()) {
    number -= result.buckets[bucket++].samples.count();
  }
  return {bucket, number};
}

const Samples& PlannedStudy::bucket_of(std::size_t number) const {
  return result.buckets[place(number).bucket].samples;
}

std::span<const std::uint32_t> PlannedStudy::word_ids(std::size_t number) const {
  const Samples& samples = bucket_of(number);
  return std::span(samples.word_ids)
      .subspan(place(number).sample * samples.sample_size, samples.sample_size);
}

std::uint64_t PlannedStudy::value_bytes() const {
  std::uint64_t bytes = 0;
  for (const BucketResult& bucket : result.buckets) {
    bytes += bucket.samples.count() * sample_bytes(result, bucket.samples.sample_size);
  }
  return bytes;
}

PlannedStudy plan_study(Inputs inputs, const StudyOptions& options, Observer& observer) {
  Plan plan = plan_by_words(inputs, options, observer);
  for (const Samples& bucket : plan.buckets) require_neighbours(inputs.method, bucket.sample_size);
  std::vector<InputFile> models(inputs.models.size());
  for (std::size_t i = 0; i < models.size(); ++i) {
    models[i] = {inputs.listed[i].source.path, inputs.models[i]->fingerprint()};
  }
  inputs.files.insert(inputs.files.begin(), models.begin(), models.end());
  return follow(std::move(plan), std::move(inputs), options, observer);
}

PlannedStudy plan_by_position(Inputs inputs, const StudyOptions& options, Observer& observer) {
  const auto& models = inputs.models;
  const auto first_with = [&](Row row) {
    return std::ranges::find_if(models, [&](const auto& one) { return !one->word(row).empty(); });
  };
  std::vector<Row> rows(models.front()->rows());
  std::iota(rows.begin(), rows.end(), 0);
  std::erase_if(rows, [&](Row row) { return first_with(row) == models.end(); });
  for (std::size_t i = 0; i < models.size(); ++i) {
    if (is_partial(inputs.method, i)) continue;
    std::erase_if(rows, [&](Row row) { return models[i]->word(row).empty(); });
  }
  if (rows.size() < kFewestSampleWords) {
    throw input_error(fmt::format("the models share {}, but a comparison takes {} or more",
                                  counted(rows.size(), "row"), kFewestSampleWords),
                      "leave out the model that lacks the most");
  }
  require_neighbours(inputs.method, rows.size());
  std::vector<std::uint32_t> word_ids(rows.size());
  std::iota(word_ids.begin(), word_ids.end(), 0);
  Plan plan;
  plan.shared_words = rows.size();
  for (const Row row : rows) plan.words.emplace_back((*first_with(row))->word(row));
  for (const auto& model : models) {
    std::ranges::replace_if(
        plan.rows.emplace_back(rows), [&](Row row) { return model->word(row).empty(); },
        kAbsentRow);
  }
  plan.buckets = {{"all", "every row", rows.size(), Sampling::given, rows.size(), word_ids}};
  if (options.per_word) plan.word_facts.resize(rows.size());
  return follow(std::move(plan), std::move(inputs), options, observer);
}

}  // namespace rsa
