#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/word_table.hpp"
#include "formats/datasets/dataset.hpp"
#include "space/model.hpp"
#include "tasks/eval/analogy_search.hpp"
#include "tasks/eval/policy.hpp"

namespace rsa::eval {

/// Upper case as Python's str.upper() gives it, which is how gensim folds. Invalid bytes are kept.
std::string uppercase(std::string_view text);

/// The distinct words of some datasets.
class DatasetWords {
 public:
  DatasetWords(std::span<const datasets::Dataset> datasets, const Policy& policy);

  std::size_t size() const { return keys_.size(); }

  /// The number that the word shares with its case variants, or kNoWord.
  WordId find(std::string_view word) const;

 private:
  bool keep_case_;
  WordTable keys_;
};

/// Where one model has the datasets' words. Of a repeated word only the first row counts.
class KnownWords {
 public:
  /// `words` must outlive this.
  KnownWords(const Model& model, const DatasetWords& words, const Policy& policy);

  /// The first row of any of the word's variants, or kNoRow.
  Row row(std::string_view word) const;
  bool has(std::string_view word) const { return row(word) != kNoRow; }
  bool has(const datasets::WordPair& pair) const { return has(pair.first) && has(pair.second); }

  /// Whether the model has the words of each item. Of an analogy's answers one is enough, and so is
  /// one of a relation's prototypes.
  std::vector<bool> covers(const datasets::Items& items) const;

  /// The rows of all variants of the datasets' words, ascending.
  std::vector<Row> dataset_rows() const;

  /// All rows within the policy's limit, and those that it bars.
  Candidates candidates() const;

 private:
  const DatasetWords& words_;
  bool bars_variants_;
  std::vector<Row> first_rows_;  // By the word's number.
  std::vector<Row> rows_;
  std::vector<BarredRow> variants_;
};

}  // namespace rsa::eval
