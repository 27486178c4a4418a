#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <vector>

#include "formats/datasets/dataset.hpp"
#include "formats/models/open_model.hpp"
#include "formats/tables/model_list.hpp"
#include "report/analysis/factors.hpp"
#include "rsa/observer.hpp"
#include "tasks/eval/policy.hpp"
#include "tasks/eval/scorers.hpp"

namespace rsa::eval {

struct Resources {
  std::vector<int> gpus;  ///< None means the CPU.
  std::size_t threads = 1;
  std::size_t memory = 0;  ///< Bytes of working buffers on the host.
  ReadOptions reading;
};

struct ScoredModel {
  ListedModel listed;
  std::unique_ptr<Model> model;
  std::size_t words_used = 0;
  std::vector<Outcome> outcomes;  ///< By dataset.
};

struct Evaluation {
  Policy policy;
  std::vector<datasets::Dataset> datasets;
  std::vector<ScoredModel> models;

  /// Each dataset's scores by its first metric.
  std::vector<DatasetScores> main_scores() const;
};

/// Scores every model on every dataset. All the models are indexed, and the memory and disk are
/// found to suffice, before any is scored. `observer` is warned of each missing score. Throws
/// InputError or RunError.
Evaluation evaluate(std::span<const ListedModel> models, std::vector<datasets::Dataset> datasets,
                    const Policy& policy, const Resources& resources, Observer& observer);

}  // namespace rsa::eval
