#include "tasks/study/model_watch.hpp"

#include <fmt/format.h>

#include <cmath>

#include "base/input_error.hpp"
#include "base/wording.hpp"
#include "formats/results/bucket_values.hpp"
#include "formats/results/coverage.hpp"
#include "formats/results/skips.hpp"

namespace rsa {

ModelWatch::ModelWatch(std::span<const std::string> names, Observer& observer)
    : observer_(observer) {
  for (const std::string& name : names) models_.push_back({.name = name});
}

void ModelWatch::see(const Method& method, const Samples& bucket, const Outcome& outcome) {
  for (std::size_t model = 0; model < models_.size(); ++model) {
    if (skips(method, model, bucket.bucket)) continue;
    const std::size_t own = model * models_.size() + model;
    const std::size_t words =
        is_partial(method, model)
            ? static_cast<std::size_t>(values_in(outcome.values, kWordsUsedName)[own])
            : bucket.sample_size;
    if (words < fewest_common_words(method)) continue;
    ModelSigns& signs = models_[model];
    ++signs.samples;
    signs.words += words;
    const RowFacts& rows = outcome.rows[model];
    signs.zero_rows += rows.zero_rows;
    if (std::isnan(outcome.values.spearman[own])) {
      if (signs.constant_rsms++ > 0) continue;
      observer_.warning(fmt::format(
          "model {} has a constant RSM on a sample of '{}': every similarity is the same\n"
          "  its correlations on such samples are NaN; the other models' are not affected",
          in_quotes(signs.name), bucket.bucket));
    } else if (2 * rows.repeated_rows >= words && !signs.mostly_identical) {
      signs.mostly_identical = true;
      observer_.warning(fmt::format(
          "model {} has mostly identical vectors: in a sample of '{}', {} of {} repeat another\n"
          "  most of its RSM is ties, so its correlations say little; check how it was made",
          in_quotes(signs.name), bucket.bucket, rows.repeated_rows, words));
    }
  }
}

void ModelWatch::report() const {
  for (const ModelSigns& signs : models_) {
    if (signs.zero_rows > 0) {
      observer_.warning(fmt::format(
          "model {} has a zero vector, whose cosines count as 0, for {} of the {} words drawn\n"
          "  if that stands for a word that it lacks, give it zeros=missing",
          in_quotes(signs.name), signs.zero_rows, signs.words));
    }
    if (signs.constant_rsms > 0) {
      observer_.note(fmt::format("{}: NaN on {} of {}, which the means leave out", signs.name,
                                 signs.constant_rsms, counted(signs.samples, "sample")));
    }
  }
}

}  // namespace rsa
