#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <mutex>
#include <span>
#include <utility>
#include <vector>

#include "compare/engine.hpp"
#include "rsa/observer.hpp"
#include "space/model.hpp"
#include "tasks/plan/vocabulary.hpp"
#include "tasks/study/each_model.hpp"

namespace rsa {

/// Some of a sample's words, and models that have them all. Empty means every one.
struct SampleSubset {
  std::vector<bool> has_word;
  std::vector<std::size_t> models;  ///< As SampleRows::models().
};

/// Open models, and in each the rows of the words that a plan samples.
class PlannedRows {
 public:
  /// `rows` is [model][word], as in Plan.
  PlannedRows(std::vector<std::unique_ptr<Model>> models, std::vector<Geometry> geometries,
              std::vector<std::vector<Row>> rows, Observer& observer);

  /// Adds a last, precomputed model by which words are the more alike the nearer their log counts
  /// are. `counts` has one above 0 for each word.
  void add_frequency_control(std::vector<double> counts) { counts_ = std::move(counts); }

  /// For samples of up to that many words. Sparse rows count as empty until count_numbers().
  StudyShape shape(std::size_t max_words) const;

  /// Only a partial model may not.
  bool has(std::size_t model, std::uint32_t word) const { return rows_[model][word] != kAbsentRow; }
  std::vector<std::uint32_t> words_in(std::size_t model,
                                      std::span<const std::uint32_t> word_ids) const;

  /// Adds to the words that will be read, which are none at first.
  void want(std::span<const std::uint32_t> word_ids);

  /// Of temporary disk, which select() takes and this object holds until it ends.
  std::uint64_t scratch_bytes() const;

  /// Readies the models, in parallel. Call it once, before what follows.
  void select(Faults faults);

  /// The vectors of those words. The view must not outlive this object. Reading from it throws
  /// Stopped once the observer asks for that.
  std::unique_ptr<SampleRows> sample(std::span<const std::uint32_t> word_ids,
                                     std::uint64_t seed = 0, SampleSubset subset = {}) const;

  /// Finds out from some of those words how full the sparse models' rows are, for shape(). False if
  /// there is no such model.
  bool count_numbers(std::span<const std::uint32_t> word_ids);

  /// Reads every wanted row, only to throw InputError if any is faulty.
  void check() const;

 private:
  class View;

  // The wanted rows of a model, ascending, and each wanted word's place among them.
  struct PoolOrder {
    std::once_flag made;
    std::vector<Row> rows;
    std::vector<std::uint32_t> places;
  };

  bool has_countable_rows(std::size_t model) const;
  const PoolOrder& pool_order(std::size_t model) const;
  std::vector<Row> ascending_rows(std::size_t model) const;

  std::vector<std::unique_ptr<Model>> models_;
  std::vector<Geometry> geometries_;
  std::vector<std::vector<Row>> rows_;
  std::vector<double> counts_;
  std::vector<std::size_t> row_numbers_;  // As ModelShape's.
  std::vector<bool> is_wanted_;
  std::size_t draws_ = 0;
  mutable std::vector<PoolOrder> orders_;  // Each is made when first needed.
  std::unique_ptr<SampleRows> pool_;
  Observer& observer_;
};

}  // namespace rsa
