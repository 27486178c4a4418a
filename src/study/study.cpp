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
#include "study/checkpoint.hpp"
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
  return make_plan(vocabulary, inputs.lexicon ? &*inputs.lexicon : nullptr, inputs.word_lists,
                   inputs.given, options, observer);
}

Facts run_facts(const Result& result, const std::optional<ShardMark>& mark) {
  Facts facts = mark ? mark->study : facts_of(result);
  if (mark) facts.push_back(fact("--shard", to_string(mark->shard)));
  return facts;
}

enum class Purpose { run, check };

// A study that is planned, with its device started, its earlier work taken up, and its models ready
// to be read. Or one whose output turned out to be there already.
class Study {
 public:
  Study(const StudyOptions& options, Purpose purpose, Observer& observer)
      : options_(options), observer_(observer) {
    const Faults faults = purpose == Purpose::check ? Faults::all : Faults::first;
    plan(faults);
    if (out_) {
      const auto access = purpose == Purpose::run ? Journal::Access::write : Journal::Access::read;
      checkpoint_ = std::make_unique<Checkpoint>(*out_, access, result_.models.size(), observer_);
      if (!options_.force && adopt_output(*out_)) return;
    }
    start_device();
    resume();
    if (out_) {
      require_disk_space(out_->folder(), journal_bytes() + std::max(rows_->scratch_bytes(),
                                                                    result_file_bytes(result_)));
    }
    if (!pending_.empty()) rows_->select(faults);
    timings_.end_stage("select");
  }

  Result run() && {
    try {
      if (workers_) compare_and_write();
    } catch (const Stopped& stop) {
      throw Stopped(stop.what() + how_to_go_on());
    } catch (const RunError& error) {
      throw RunError(error.what() + how_to_go_on());
    }
    if (checkpoint_) checkpoint_->journal().discard();
    return std::move(result_);
  }

  void check() && {
    if (!workers_) return;
    if (!pending_.empty()) rows_->check();
    timings_.end_stage("check");
    const std::size_t models = result_.models.size();
    const std::size_t so_far = peak_memory();
    const std::size_t values = sample_count() * models * models * sizeof(double);
    observer_.note(fmt::format(
        "Memory: up to about {} ({} for words and plan, {} of working buffers, {} of correlations)",
        byte_size(so_far + workers_->host_memory() + values), byte_size(so_far),
        byte_size(workers_->host_memory()), byte_size(values)));
    const std::uint64_t scratch = rows_->scratch_bytes() + journal_bytes();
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

    std::span<const std::uint32_t> word_ids() const {
      const std::size_t size = bucket.samples.sample_size;
      return std::span(bucket.samples.word_ids).subspan(sample * size, size);
    }
  };

  // Ends with all of the result in place but its correlations and its device.
  void plan(Faults faults) {
    Inputs inputs = open_inputs(options_, faults, observer_);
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
    rows_ =
        std::make_unique<PlannedRows>(std::move(inputs.models), std::move(plan.rows), observer_);
    if (options_.shard) {
      const std::size_t all = sample_count();
      mark_ = keep_share(result_, *options_.shard);
      observer_.note(fmt::format("Shard {}: {} of the {}", to_string(mark_->shard), sample_count(),
                                 counted(all, "sample")));
    }
    timings_.end_stage("plan");
  }

  // Takes the output that is there, if this very run wrote it: a scheduler may start a task again
  // that had just ended. Refuses any other.
  bool adopt_output(const OutputFile& out) {
    if (!std::filesystem::exists(out.target())) return false;
    std::optional<StoredResult> stored;
    try {
      stored = read_result_or_shard(out.target());
    } catch (const InputError&) {
      stored.reset();
    }
    const Facts facts = run_facts(result_, mark_);
    if (!stored || run_facts(stored->result, stored->mark) != facts ||
        !checkpoint_->is_covered_by(facts)) {
      out.require_absent();
      return false;
    }
    result_ = std::move(stored->result);
    observer_.note(fmt::format("Nothing is left to do: {} holds the finished work of this run",
                               options_.out.string()));
    return true;
  }

  void start_device() {
    StudyShape shape = {.models = rows_->shapes()};
    for (const BucketResult& bucket : result_.buckets) {
      shape.max_words = std::max(shape.max_words, bucket.samples.sample_size);
    }
    const WorkerLimits limits = {.threads = thread_count(options_),
                                 .memory = options_.memory.value_or(default_working_memory()),
                                 .samples = std::max<std::size_t>(sample_count(), 1),
                                 .time_gpu_stages = options_.timings};
    workers_ = std::make_unique<Workers>(options_.device, shape, limits);
    result_.provenance.device = workers_->description();
    const std::string& reason = workers_->why_no_gpu();
    observer_.note(fmt::format("Device: {}{}{}", workers_->description(),
                               reason.empty() ? "" : "; no GPU: ", reason));
    timings_.end_stage("device start");
  }

  // Ends with the samples listed that remain to be compared.
  void resume() {
    for (BucketResult& bucket : result_.buckets) {
      bucket.spearman.resize(bucket.samples.count() * result_.models.size() *
                             result_.models.size());
    }
    watch_ = std::make_unique<ModelWatch>(result_.models, observer_);
    std::vector<bool> is_done(sample_count());
    if (checkpoint_) {
      checkpoint_->resume(run_facts(result_, mark_), workers_->description(),
                          options_.force ? IfExists::replace : IfExists::refuse,
                          [&](const Outcome& outcome) {
                            if (outcome.sample >= is_done.size() || is_done[outcome.sample]) return;
                            is_done[outcome.sample] = true;
                            take(outcome);
                          });
    }
    for (std::size_t number = 0; number < is_done.size(); ++number) {
      if (is_done[number]) continue;
      pending_.push_back(number);
      rows_->want(place(number).word_ids());
    }
    if (done_ == 0) return;
    observer_.note(fmt::format("Resuming: kept {} of {} from {}", done_,
                               counted(is_done.size(), "sample"),
                               checkpoint_->journal().path().string()));
  }

  void compare_and_write() {
    StageProgress progress(observer_, "comparing samples", pending_.size());
    workers_->run(
        pending_.size(),
        [&](std::size_t i) { return rows_->sample(place(pending_[i]).word_ids()); },
        [&](std::size_t i, const Comparison& comparison) {
          const Outcome outcome = {pending_[i], comparison.sums.spearman(), comparison.rows};
          if (checkpoint_) checkpoint_->save(outcome);
          take(outcome);
          progress.step();
        });
    watch_->report();
    timings_.end_stage("compare");
    rows_.reset();  // Frees the temporary disk for the result.
    if (out_) write_result(result_, *out_, mark_);
    timings_.end_stage("write");
    report_timings();
  }

  void take(const Outcome& outcome) {
    const auto [bucket, sample] = place(outcome.sample);
    std::ranges::copy(outcome.spearman, &bucket.spearman[sample * outcome.spearman.size()]);
    ++done_;
    watch_->see(bucket.samples, outcome);
  }

  std::string how_to_go_on() {
    if (!checkpoint_ || done_ == 0) return {};
    return fmt::format("\n  {} holds {} of {}: run the same command again to go on",
                       checkpoint_->journal().path().string(), done_,
                       counted(sample_count(), "sample"));
  }

  std::uint64_t journal_bytes() const {
    return checkpoint_ ? checkpoint_->bytes_for(pending_.size()) : 0;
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
  std::optional<ShardMark> mark_;
  std::optional<OutputFile> out_;
  std::unique_ptr<Checkpoint> checkpoint_;
  std::unique_ptr<ModelWatch> watch_;
  std::vector<std::size_t> pending_;
  std::size_t done_ = 0;
  std::unique_ptr<PlannedRows> rows_;
  std::unique_ptr<Workers> workers_;
};

}  // namespace

Result run_study(const StudyOptions& options, Observer& observer) {
  check_options(options);
  Result result;
  with_threads(thread_count(options),
               [&] { result = Study(options, Purpose::run, observer).run(); });
  return result;
}

void check_study(const StudyOptions& options, Observer& observer) {
  check_options(options);
  with_threads(thread_count(options), [&] { Study(options, Purpose::check, observer).check(); });
}

std::string_view version() { return RSA_VERSION; }

}  // namespace rsa
