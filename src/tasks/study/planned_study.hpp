#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "formats/results/shards.hpp"
#include "rsa/result.hpp"
#include "tasks/plan/plan.hpp"
#include "tasks/study/inputs.hpp"
#include "tasks/study/planned_rows.hpp"

namespace rsa {

/// A study before its first comparison. Its samples are numbered in one row, bucket after bucket.
struct PlannedStudy {
  Result result;  ///< All of it but the values and the device.
  std::unique_ptr<PlannedRows> rows;
  std::optional<ShardMark> mark = {};
  std::vector<const Model*> models = {};   ///< `rows` owns them.
  std::vector<std::uint64_t> stamps = {};  ///< As in Inputs.

  struct Place {
    std::size_t bucket = 0;
    std::size_t sample = 0;
  };

  std::size_t sample_count() const;
  Place place(std::size_t number) const;
  const Samples& bucket_of(std::size_t number) const;
  std::span<const std::uint32_t> word_ids(std::size_t number) const;

  /// The memory that the result's values take.
  std::uint64_t value_bytes() const;
};

/// Matches the models by their words, and draws the samples. Throws InputError.
PlannedStudy plan_study(Inputs inputs, const StudyOptions& options, Observer& observer);

/// Matches the models' rows by position, as one sample. The first model's words label them.
/// A row that is no word in some model, as for its unrated pairs, is left out of all, unless
/// that model is partial.
PlannedStudy plan_by_position(Inputs inputs, const StudyOptions& options, Observer& observer);

}  // namespace rsa
