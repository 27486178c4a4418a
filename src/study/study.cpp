#include "rsa/study.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <optional>
#include <utility>

#include "core/parallel.hpp"
#include "core/wording.hpp"
#include "plan/plan.hpp"
#include "results/result_file.hpp"
#include "run/workers.hpp"
#include "study/inputs.hpp"
#include "study/machine.hpp"
#include "study/model_watch.hpp"
#include "study/planned_rows.hpp"
#include "study/stage_progress.hpp"
#include "study/timings.hpp"

namespace rsa {
namespace {

std::size_t thread_count(const StudyOptions& options) {
  return options.threads.value_or(available_cores());
}

Plan plan_study(const Inputs& inputs, const StudyOptions& options, Observer& observer) {
  std::vector<ModelWords> words;
  for (std::size_t i = 0; i < inputs.models.size(); ++i) {
    const Model* model = inputs.models[i].get();
    words.push_back(
        {inputs.names[i], model->rows(), [model](Row row) { return model->word(row); }});
  }
  const Vocabulary vocabulary(words, word_case(options));
  vocabulary.report(observer);
  return make_plan(vocabulary, inputs.lexicon ? &*inputs.lexicon : nullptr, inputs.given, options,
                   observer);
}

// A study that is planned, with its device started and its models ready to be read.
class Study {
 public:
  Study(const StudyOptions& options, Observer& observer) : options_(options), observer_(observer) {
    plan();
    start_device();
    if (out_) {
      require_disk_space(out_->folder(),
                         std::max(rows_->scratch_bytes(), result_file_bytes(result_)));
    }
    rows_->select(observer_);
    timings_.end_stage("select");
  }

  Result run() && {
    compare();
    timings_.end_stage("compare");
    rows_.reset();  // Frees the temporary disk for the result.
    if (out_) write_result(result_, *out_);
    timings_.end_stage("write");
    report_timings();
    return std::move(result_);
  }

  void check() && {
    rows_->check(observer_);
    timings_.end_stage("check");
    const std::size_t models = result_.models.size();
    const std::size_t so_far = peak_memory();
    const std::size_t values = sample_count() * models * models * sizeof(double);
    observer_.note(fmt::format(
        "Memory: up to about {} ({} for words and plan, {} of working buffers, {} of correlations)",
        byte_size(so_far + workers_->host_memory() + values), byte_size(so_far),
        byte_size(workers_->host_memory()), byte_size(values)));
    const std::uint64_t scratch = rows_->scratch_bytes();
    observer_.note(fmt::format(
        "Disk: about {} for the result{}", byte_size(result_file_bytes(result_)),
        scratch > 0 ? "; until then, " + byte_size(scratch) + " of temporary files" : ""));
    report_timings();
  }

 private:
  // A sample, by its bucket and its number there.
  struct Place {
    BucketResult& bucket;
    std::size_t sample;
  };

  // Ends with all of the result in place but its correlations and its device.
  void plan() {
    Inputs inputs = open_inputs(options_, observer_);
    timings_.end_stage("index");
    Plan plan = plan_study(inputs, options_, observer_);
    result_.models = std::move(inputs.names);
    result_.shared_words = plan.shared_words;
    result_.words = std::move(plan.words);
    for (Samples& samples : plan.buckets) result_.buckets.push_back({std::move(samples), {}});
    result_.provenance = {.program_version = std::string(version()),
                          .command = options_.command,
                          .device = {},
                          .seed = options_.seed,
                          .lowercase = options_.lowercase,
                          .inputs = std::move(inputs.files)};
    out_ = std::move(inputs.out);
    rows_ = std::make_unique<PlannedRows>(std::move(inputs.models), std::move(plan.rows));
    timings_.end_stage("plan");
  }

  void start_device() {
    StudyShape shape = {.models = rows_->shapes()};
    for (const BucketResult& bucket : result_.buckets) {
      shape.max_words = std::max(shape.max_words, bucket.samples.sample_size);
    }
    const WorkerLimits limits = {.threads = thread_count(options_),
                                 .memory = options_.memory.value_or(default_working_memory()),
                                 .samples = sample_count(),
                                 .time_gpu_stages = options_.timings};
    workers_ = std::make_unique<Workers>(options_.device, shape, limits);
    result_.provenance.device = workers_->description();
    const std::string& reason = workers_->why_no_gpu();
    observer_.note(fmt::format("Device: {}{}{}", workers_->description(),
                               reason.empty() ? "" : "; no GPU: ", reason));
    timings_.end_stage("device start");
  }

  void compare() {
    const std::size_t cells = result_.models.size() * result_.models.size();
    for (BucketResult& bucket : result_.buckets) {
      bucket.spearman.resize(bucket.samples.count() * cells);
    }
    ModelWatch watch(result_.models, observer_);
    StageProgress progress(observer_, "comparing samples", sample_count());
    workers_->run(
        sample_count(),
        [&](std::size_t number) {
          const auto [bucket, sample] = place(number);
          const std::size_t size = bucket.samples.sample_size;
          return rows_->sample(std::span(bucket.samples.word_ids).subspan(sample * size, size));
        },
        [&](std::size_t number, const Comparison& comparison) {
          const auto [bucket, sample] = place(number);
          std::ranges::copy(comparison.sums.spearman(), &bucket.spearman[sample * cells]);
          watch.see(bucket.samples, comparison);
          progress.step();
        });
    watch.report();
  }

  std::size_t sample_count() const {
    std::size_t count = 0;
    for (const BucketResult& bucket : result_.buckets) count += bucket.samples.count();
    return count;
  }

  // The workers number all samples in one row, bucket after bucket.
  Place place(std::size_t number) {
    auto bucket = result_.buckets.begin();
    for (; number >= bucket->samples.count(); ++bucket) number -= bucket->samples.count();
    return {*bucket, number};
  }

  void report_timings() const {
    if (options_.timings) observer_.timings(timings_.table(workers_->times()));
  }

  const StudyOptions& options_;
  Observer& observer_;
  Timings timings_;
  Result result_;
  std::optional<OutputFile> out_;
  std::unique_ptr<PlannedRows> rows_;
  std::unique_ptr<Workers> workers_;
};

}  // namespace

Result run_study(const StudyOptions& options, Observer& observer) {
  check_options(options);
  Result result;
  with_threads(thread_count(options), [&] { result = Study(options, observer).run(); });
  return result;
}

void check_study(const StudyOptions& options, Observer& observer) {
  check_options(options);
  with_threads(thread_count(options), [&] { Study(options, observer).check(); });
}

std::string_view version() { return RSA_VERSION; }

}  // namespace rsa
