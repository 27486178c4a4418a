#include "tasks/study/comparer.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <optional>
#include <utility>

#include "base/machine.hpp"
#include "base/stage_progress.hpp"
#include "devices/device_choice.hpp"
#include "devices/workers.hpp"
#include "tasks/study/doubts.hpp"
#include "tasks/study/method.hpp"
#include "tasks/study/sample_parts.hpp"
#include "tasks/study/whole_pools.hpp"

namespace rsa {
namespace {

std::size_t working_memory(const StudyOptions& options) {
  return options.memory ? *options.memory : default_working_memory();
}

void note_device(const std::string& device, const DeviceChoice& choice, Observer& observer) {
  choice.warn_of_skipped(observer);
  observer.note(fmt::format("Device: {}{}{}", device,
                            choice.why_no_gpu.empty() ? "" : "; no GPU: ", choice.why_no_gpu));
}

StudyShape shape_of(const PlannedStudy& study) {
  std::size_t max_words = 0;
  for (const BucketResult& bucket : study.result.buckets) {
    max_words = std::max(max_words, bucket.samples.sample_size);
  }
  StudyShape shape = study.rows->shape(max_words);
  shape.wanted = statistics_for(study.result.method);
  return shape;
}

// Looks at the rows of one of `samples` in each bucket. True if that has changed the study's shape.
bool preview(const PlannedStudy& study, std::span<const std::size_t> samples, Doubts& doubts) {
  bool is_changed = false;
  const Samples* seen = nullptr;
  for (const std::size_t number : samples) {
    const Samples& bucket = study.bucket_of(number);
    if (std::exchange(seen, &bucket) == &bucket) continue;
    const auto words = study.word_ids(number);
    is_changed = study.rows->count_numbers(words) || is_changed;
    doubts.look_at_rows(bucket, *study.rows, words);
  }
  return is_changed;
}

class SampleComparer final : public Comparer {
 public:
  SampleComparer(const PlannedStudy& study, const StudyOptions& options, Observer& observer)
      : study_(study),
        observer_(observer),
        doubts_(study.result, observer),
        workers_(options.device, shape_of(study),
                 {.threads = thread_count(options),
                  .memory = working_memory(options),
                  .samples = likely_parts(study),
                  .time_gpu_stages = options.timings}) {
    note_device(workers_.description(), workers_.choice(), observer);
  }

  std::string device() const override { return workers_.description(); }

  void compare(std::span<const std::size_t> samples,
               const std::function<void(const Outcome&)>& keep) override {
    const Result& result = study_.result;
    SampleParts parts = prepare(samples);
    StageProgress progress(observer_, "comparing samples", samples.size());
    const auto finish = [&](const Outcome& outcome) {
      keep(outcome);
      doubts_.look_at_values(study_.bucket_of(outcome.sample), outcome.values);
      progress.step();
    };
    std::ranges::for_each(parts.without_parts(), finish);
    workers_.run(
        parts.size(),
        [&](std::size_t i) {
          const auto words = study_.word_ids(parts.sample_of(i));
          const bool draws = result.method.permutations > 0 || result.method.bootstrap > 0;
          return study_.rows->sample(words, draws ? permutation_seed(result, words) : 0,
                                     parts.subset(i));
        },
        [&](std::size_t i, const Comparison& comparison) {
          if (const std::optional<Outcome> whole = parts.join(i, comparison)) finish(*whole);
          doubts_.look_at_measures(study_.bucket_of(parts.sample_of(i)), comparison,
                                   parts.words(i));
        });
  }

  Needs check(std::span<const std::size_t> samples) override {
    prepare(samples);
    return {.buffers = workers_.host_memory()};
  }

  StageTimes times() const override { return workers_.times(); }

 private:
  SampleParts prepare(std::span<const std::size_t> samples) {
    if (preview(study_, samples, doubts_)) workers_.fit_to(shape_of(study_));
    SampleParts parts(study_, samples);
    parts.warn_of_short_pairs(observer_);
    return parts;
  }

  const PlannedStudy& study_;
  Observer& observer_;
  Doubts doubts_;
  Workers workers_;
};

class PoolComparer final : public Comparer {
 public:
  PoolComparer(const PlannedStudy& study, Checkpoint* checkpoint, const DeviceChoice& choice,
               const StudyOptions& options, Observer& observer)
      : study_(study),
        observer_(observer),
        doubts_(study.result, observer),
        device_(choice.describe(thread_count(options))),
        pools_(study.result, *study.rows, checkpoint, whole::tile_device(choice.gpus, &observer),
               {.threads = thread_count(options), .memory = working_memory(options)}, observer) {
    note_device(device_, choice, observer);
  }

  std::string device() const override { return device_; }

  void compare(std::span<const std::size_t> samples,
               const std::function<void(const Outcome&)>& keep) override {
    preview(study_, samples, doubts_);
    for (const std::size_t number : samples) {
      keep(pools_.compare(study_.bucket_of(number), number, doubts_));
    }
    warn_of_wide_bounds(study_.result, observer_);
  }

  Needs check(std::span<const std::size_t> samples) override {
    preview(study_, samples, doubts_);
    for (const std::size_t number : samples) pools_.check(study_.bucket_of(number), number);
    return {pools_.host_memory(), pools_.tile_bytes()};
  }

 private:
  const PlannedStudy& study_;
  Observer& observer_;
  Doubts doubts_;
  std::string device_;
  WholePools pools_;
};

}  // namespace

std::unique_ptr<Comparer> start_comparer(const PlannedStudy& study, Checkpoint* checkpoint,
                                         const StudyOptions& options, Observer& observer) {
  if (!options.whole) return std::make_unique<SampleComparer>(study, options, observer);
  return std::make_unique<PoolComparer>(
      study, checkpoint, choose_device(options.device, shape_of(study).models), options, observer);
}

}  // namespace rsa
