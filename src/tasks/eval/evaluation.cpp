#include "tasks/eval/evaluation.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "base/input_error.hpp"
#include "base/option_name.hpp"
#include "base/parallel.hpp"
#include "base/stage_progress.hpp"
#include "base/utf8.hpp"
#include "base/wording.hpp"
#include "io/output_file.hpp"
#include "tasks/study/each_model.hpp"
#include "tasks/study/listed_models.hpp"

namespace rsa::eval {
namespace {

using datasets::Task;
using Covered = std::vector<bool>;

// What is known of a model before its vectors are read.
struct Plan {
  std::unique_ptr<KnownWords> words;
  std::vector<Covered> covered;  // By dataset.
  std::vector<Row> wanted;
};

class Evaluator {
 public:
  Evaluator(Evaluation& evaluation, const Resources& resources, Observer& observer)
      : policy_(evaluation.policy),
        datasets_(evaluation.datasets),
        models_(evaluation.models),
        resources_(resources),
        observer_(observer),
        words_(datasets_, policy_),
        plans_(models_.size()) {}

  void run() {
    each_model("indexing models", [&](std::size_t i) { index(models_[i], plans_[i]); });
    report_models();
    if (policy_.common_items) keep_common_items();
    std::uint64_t scratch = 0;
    for (std::size_t i = 0; i < models_.size(); ++i) {
      plan_reading(models_[i], plans_[i]);
      scratch += models_[i].model->scratch_bytes(plans_[i].wanted.size());
    }
    require_disk_space(resources_.reading.scratch_folder, scratch);
    each_model("preparing models",
               [&](std::size_t i) { models_[i].model->select(plans_[i].wanted); });

    AnalogySearch search(resources_.gpus, resources_.threads, resources_.memory);
    StageProgress progress(observer_, "scoring models", models_.size());
    for (std::size_t i = 0; i < models_.size(); ++i) {
      stop_if_asked(observer_);
      const ModelToScore model = {space_of(models_[i]), *plans_[i].words, policy_};
      models_[i].outcomes = score(model, datasets_, plans_[i].covered, search);
      warn_of_missing_scores(models_[i]);
      progress.step();
    }
  }

 private:
  static Space space_of(const ScoredModel& scored) {
    return {*scored.model, scored.listed.source.geometry};
  }

  void each_model(std::string_view stage, const std::function<void(std::size_t)>& body) const {
    for_each_model(stage, models_.size(), Faults::first, observer_, body);
  }

  void index(ScoredModel& scored, Plan& plan) const {
    scored.model = open_listed(scored.listed, resources_.reading);
    plan.words = std::make_unique<KnownWords>(*scored.model, words_, policy_);
    scored.words_used = plan.words->candidates().rows.size();
    for (const datasets::Dataset& dataset : datasets_) {
      plan.covered.push_back(plan.words->covers(dataset.items));
    }
  }

  void report_models() const {
    std::vector<std::string> cells = {"model", "rows", "words used", "dim", "geometry", "format"};
    for (const auto& [listed, model, words_used, outcomes] : models_) {
      cells.insert(cells.end(), {printable(listed.name), std::to_string(model->rows()),
                                 std::to_string(words_used), std::to_string(model->dim()),
                                 std::string(to_string(listed.source.geometry)), model->format()});
    }
    observer_.note(text_table("lrrrll", cells));
    for (const ScoredModel& scored : models_) {
      for (const std::string& note : scored.model->notes()) {
        observer_.note(fmt::format("{}: {}", printable(scored.listed.name), note));
      }
      for (const std::string& warning : scored.model->warnings()) {
        observer_.warning(fmt::format("{}: {}", printable(scored.listed.name), warning));
      }
    }
  }

  void keep_common_items() {
    for (std::size_t dataset = 0; dataset < datasets_.size(); ++dataset) {
      Covered common = plans_.front().covered[dataset];
      for (std::size_t item = 0; item < common.size(); ++item) {
        common[item] = std::ranges::all_of(
            plans_, [&](const Plan& plan) { return plan.covered[dataset][item]; });
      }
      for (Plan& plan : plans_) plan.covered[dataset] = common;
    }
  }

  // Only analogies need the whole vocabulary.
  void plan_reading(const ScoredModel& scored, Plan& plan) const {
    const Space space = space_of(scored);
    plan.wanted = plan.words->dataset_rows();
    for (std::size_t i = 0; i < datasets_.size(); ++i) {
      const datasets::Source& source = datasets_[i].source;
      const std::size_t items = std::count(plan.covered[i].begin(), plan.covered[i].end(), true);
      if (source.task == Task::categorization) {
        require_memory(scored, source, distance_memory(space, items));
      } else if (needs_search(datasets_[i].items) && space.has_cosines() && items > 0) {
        require_memory(scored, source, AnalogySearch::least_memory(space));
        const std::span<const Row> rows = plan.words->candidates().rows;
        plan.wanted.assign(rows.begin(), rows.end());
      }
    }
  }

  void require_memory(const ScoredModel& scored, const datasets::Source& source,
                      std::size_t bytes) const {
    if (bytes <= resources_.memory) return;
    throw input_error(
        source.path,
        fmt::format("scoring {} on this needs {} of memory, but the limit is {}",
                    in_quotes(scored.listed.name), byte_size(bytes), byte_size(resources_.memory)),
        "raise " + option("memory") + ", or leave that dataset out");
  }

  void warn_of_missing_scores(const ScoredModel& scored) const {
    for (std::size_t i = 0; i < datasets_.size(); ++i) {
      const std::string& why = scored.outcomes[i].why_none;
      if (why.empty()) continue;
      observer_.warning(fmt::format("{} has no score on {}: {}", in_quotes(scored.listed.name),
                                    in_quotes(datasets_[i].source.name), why));
    }
  }

  const Policy& policy_;
  std::span<const datasets::Dataset> datasets_;
  std::span<ScoredModel> models_;
  const Resources& resources_;
  Observer& observer_;
  DatasetWords words_;
  std::vector<Plan> plans_;
};

}  // namespace

std::vector<DatasetScores> Evaluation::main_scores() const {
  std::vector<DatasetScores> scores(datasets.size());
  for (std::size_t i = 0; i < datasets.size(); ++i) {
    scores[i].dataset = datasets[i].source.name;
    scores[i].metric = metrics_of(datasets[i].items).front();
    for (const ScoredModel& scored : models) {
      scores[i].by_model.push_back(scored.outcomes[i].whole.values.front());
    }
  }
  return scores;
}

Evaluation evaluate(std::span<const ListedModel> models, std::vector<datasets::Dataset> datasets,
                    const Policy& policy, const Resources& resources, Observer& observer) {
  Evaluation evaluation = {policy, std::move(datasets), std::vector<ScoredModel>(models.size())};
  for (std::size_t i = 0; i < models.size(); ++i) evaluation.models[i].listed = models[i];
  with_threads(resources.threads, [&] { Evaluator(evaluation, resources, observer).run(); });
  return evaluation;
}

}  // namespace rsa::eval
