#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "engine/engine.hpp"
#include "models/model.hpp"
#include "rsa/observer.hpp"

namespace rsa {

/// Open models, and in each the rows of the words that a plan samples.
class PlannedRows {
 public:
  /// `rows` is [model][word], as in Plan.
  PlannedRows(std::vector<std::unique_ptr<Model>> models, std::vector<std::vector<Row>> rows);

  std::vector<ModelShape> shapes() const;

  /// Of temporary disk, which select() takes and this object holds until it ends.
  std::uint64_t scratch_bytes() const;

  /// Readies the models, in parallel. Call it once, before what follows.
  void select(Observer& observer);

  /// The vectors of those words. The view must not outlive this object or `word_ids`.
  std::unique_ptr<SampleRows> sample(std::span<const std::uint32_t> word_ids) const;

  /// Reads every row, only to throw InputError if one is faulty.
  void check(Observer& observer) const;

 private:
  class View;

  std::vector<Row> ascending_rows(std::size_t model) const;

  std::vector<std::unique_ptr<Model>> models_;
  std::vector<std::vector<Row>> rows_;
};

}  // namespace rsa
