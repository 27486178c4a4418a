#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "formats/datasets/dataset.hpp"
#include "tasks/eval/analogy_search.hpp"
#include "tasks/eval/known_words.hpp"
#include "tasks/eval/policy.hpp"

namespace rsa::eval {

/// A dataset's metrics. Models are ranked by the first.
std::span<const std::string_view> metrics_of(const datasets::Items& items);

/// Whether scoring them searches the whole vocabulary.
bool needs_search(const datasets::Items& items);

/// A model's scores on a dataset, or on one section of it.
struct Scores {
  std::vector<double> values;  ///< By the dataset's metrics. NaN where there is no score.
  std::size_t covered = 0;
  std::size_t items = 0;

  double coverage() const { return static_cast<double>(covered) / static_cast<double>(items); }
};

struct AnalogyAnswer {
  std::size_t question = 0;  ///< Its place in the dataset.
  ByMetric<Row> rows;        ///< kNoRow if no word was left to choose.
  ByMetric<bool> right;
};

struct Outcome {
  Scores whole;
  std::string why_none;                ///< Set if `whole` has no score.
  std::vector<Scores> sections;        ///< Of Analogies, or by relation.
  std::vector<AnalogyAnswer> answers;  ///< To the covered questions of Analogies.
};

/// One model, ready to be scored.
struct ModelToScore {
  Space space;
  const KnownWords& words;
  const Policy& policy;
};

/// Scores each dataset on the items that are marked in its `covered`, all of which the model has.
/// All analogies share one search.
std::vector<Outcome> score(const ModelToScore& model, std::span<const datasets::Dataset> datasets,
                           std::span<const std::vector<bool>> covered, AnalogySearch& search);

}  // namespace rsa::eval
