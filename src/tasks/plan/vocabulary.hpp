#pragma once

#include <cstddef>
#include <functional>
#include <limits>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/word_table.hpp"
#include "formats/tables/lexicon.hpp"
#include "rsa/observer.hpp"
#include "space/model.hpp"

namespace rsa {

inline constexpr Row kAbsentRow = std::numeric_limits<Row>::max();

/// All that planning needs to know of a model.
struct ModelWords {
  std::string name;
  std::size_t rows = 0;
  std::function<std::string_view(Row)> word;
  bool is_partial = false;
};

/// What became of a model's rows.
struct WordCounts {
  std::size_t usable = 0;
  std::size_t repeated = 0;  ///< Rows whose word an earlier row has.
  std::size_t invalid = 0;   ///< Not UTF-8.
  std::size_t empty = 0;
  std::size_t lacking = 0;  ///< Words that all the other models have, and this one has not.
};

/// What is done to words before they are matched byte for byte.
struct Spelling {
  WordCase word_case = WordCase::keep;
  bool composes = false;  ///< To Unicode's NFC.
};

/// The words that every model has but the partial ones, which play no part in choosing them. If all
/// are partial, it is the words that any has. They are numbered in byte order, so that nothing
/// which follows from the numbers depends on the order of the models or of their rows.
class Vocabulary {
 public:
  /// Matches two or more models in parallel. They must outlive this object. Accents are composed if
  /// that matches over a tenth more of the words that have any.
  Vocabulary(std::span<const ModelWords> models, WordCase word_case);

  std::span<const ModelWords> models() const { return models_; }
  /// The first of the models that make the vocabulary.
  std::size_t first_model() const { return makers_.front(); }
  WordCase word_case() const { return spelling_.word_case; }

  const WordTable& words() const { return words_; }

  /// The first row that spells the word as it is matched, or else the first with a variant.
  /// kAbsentRow if a partial model lacks it.
  Row row(std::size_t model, WordId word) const { return rows_[model][word]; }

  const WordCounts& counts(std::size_t model) const { return counts_[model]; }

  /// What vocabulary_loss() says of the models' usable words.
  std::string loss() const;

  /// Notes the rows that were left out, the size, and which model keeps it down. Warns if it is
  /// small.
  void report(Observer& observer) const;

  /// For each model that makes the vocabulary, how many of `wanted` it lacks; 0 for another. Goes
  /// through all rows again, so it is slow.
  std::vector<std::size_t> count_missing(const WordTable& wanted) const;

  /// Which model keeps the vocabulary down, as a sentence; empty if none does alone.
  std::string what_shrinks_it() const;

 private:
  Vocabulary(std::span<const ModelWords> models, Spelling spelling);
  void match_partial(std::size_t model, bool accents_may_differ);
  void note_partial(Observer& observer) const;
  void warn_of_losses(Observer& observer) const;

  std::span<const ModelWords> models_;
  std::vector<std::size_t> makers_;  // The models that are not partial, or else all.
  Spelling spelling_;
  WordTable words_;
  std::vector<std::vector<Row>> rows_;
  std::vector<WordCounts> counts_;
};

}  // namespace rsa
