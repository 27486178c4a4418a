#pragma once

#include <cstddef>
#include <cstdint>
#include <set>
#include <span>
#include <string_view>
#include <utility>
#include <vector>

#include "compare/measures/table.hpp"
#include "rsa/observer.hpp"
#include "rsa/result.hpp"
#include "tasks/study/planned_rows.hpp"

namespace rsa {

/// Warns where rounding decides a model's values, and no wider arithmetic would help: of each
/// cause, once per model.
class Doubts {
 public:
  /// The arguments outlive it.
  Doubts(const Result& study, Observer& observer);

  /// Reads a few rows of those words in each model.
  void look_at_rows(const Samples& bucket, const PlannedRows& rows,
                    std::span<const std::uint32_t> word_ids);

  /// Asks each of the study's measures for its Measure::doubt.
  void look_at_measures(const Samples& bucket, const Comparison& comparison, std::size_t words);

  /// Notes, once for each measure, that a model of the sample lacks its Measure::premise.
  void look_at_values(const Samples& bucket, const BucketResult& values);

 private:
  const Result& study_;
  Observer& observer_;
  std::vector<Measure> measures_;
  WantedStatistics wanted_;
  std::set<std::size_t> collapsed_;
  std::set<std::string_view> undefined_;
  std::set<std::pair<std::size_t, std::string_view>> doubted_;  // A model, and a measure's name.
};

}  // namespace rsa
