#include "tasks/study/doubts.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <cstdint>

#include "base/input_error.hpp"
#include "base/parallel.hpp"
#include "compare/collapse.hpp"
#include "formats/results/bucket_values.hpp"
#include "formats/results/skips.hpp"
#include "tasks/study/method.hpp"

namespace rsa {

Doubts::Doubts(const Result& study, Observer& observer)
    : study_(study),
      observer_(observer),
      measures_(measures_of(study.method)),
      wanted_(statistics_for(study.method)) {}

void Doubts::look_at_rows(const Samples& bucket, const PlannedRows& rows,
                          std::span<const std::uint32_t> word_ids) {
  const StudyShape shape = rows.shape(word_ids.size());
  std::vector<std::uint8_t> found(study_.models.size());
  parallel_for(found.size(), [&](std::size_t model) {
    const std::vector<std::uint32_t> held = rows.words_in(model, word_ids);
    found[model] = held.size() >= kFewestSampleWords && !collapsed_.contains(model) &&
                   !skips(study_.method, model, bucket.bucket) &&
                   has_collapsed(*rows.sample(held), model, shape.models[model]);
  });
  for (std::size_t model = 0; model < found.size(); ++model) {
    if (found[model] == 0) continue;
    collapsed_.insert(model);
    observer_.warning(fmt::format(
        "model {} has collapsed: in a sample of {}, its vectors' {} differ by no more than "
        "rounding\n"
        "  its correlations are those of that rounding; check how it was trained and saved",
        in_quotes(study_.models[model]), in_quotes(bucket.bucket),
        is_angular(shape.models[model].geometry) ? "directions" : "numbers"));
  }
}

void Doubts::look_at_measures(const Samples& bucket, const Comparison& comparison,
                              std::size_t words) {
  const std::vector<std::string>& names = study_.models;
  const Evidence evidence = {.sums = comparison.sums,
                             .statistics = comparison.statistics,
                             .wanted = wanted_,
                             .models = names.size(),
                             .words = words,
                             .control = control_position(study_),
                             .rank_angles = comparison.rank_angles};
  for (const Measure& measure : measures_) {
    if (measure.doubt == nullptr) continue;
    for (std::size_t model = 0; model < names.size(); ++model) {
      if (skips(study_.method, model, bucket.bucket)) continue;
      const std::string_view cause = measure.doubt(evidence, model);
      if (cause.empty() || !doubted_.emplace(model, measure.name).second) continue;
      observer_.warning(fmt::format("{} of model {} may be off by over {:g} in a sample of {}: {}",
                                    measure.name, in_quotes(names[model]), kPromisedAccuracy,
                                    in_quotes(bucket.bucket), cause));
    }
  }
}

void Doubts::look_at_values(const Samples& bucket, const BucketResult& values) {
  const std::vector<std::string>& names = study_.models;
  for (const Measure& measure : measures_) {
    if (measure.premise.empty()) continue;
    for (std::size_t model = 0; model < names.size(); ++model) {
      if (skips(study_.method, model, bucket.bucket)) continue;
      const std::size_t own = model * names.size() + model;
      if (!std::isnan(values_in(values, measure.name)[own]) || std::isnan(values.spearman[own]) ||
          !undefined_.insert(measure.name).second) {
        continue;
      }
      observer_.note(fmt::format(
          "{} is NaN for model {} in a sample of {}, and any like it: it needs {}", measure.name,
          in_quotes(names[model]), in_quotes(bucket.bucket), measure.premise));
    }
  }
}

}  // namespace rsa
