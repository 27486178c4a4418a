#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "formats/corpus/numbering.hpp"

namespace rsa::corpus {

/// Mikolov et al.'s: a token of a word with a share f of the lexicon's tokens stays with
/// probability sqrt(threshold / f). Its lot depends only on the seed and on its place in the
/// corpus.
struct Subsampling {
  double threshold = 1;
  std::uint64_t seed = 0;
};

/// The number of a token that is rare, no word, or subsampled away.
inline constexpr Coded kLeftOut = kNumberBits;

struct Passage {
  std::vector<Coded> tokens;  ///< Numbered by their words' places in the lexicon.
  std::vector<Arc> arcs;      ///< Between tokens that are not left out.
  std::uint64_t documents_before = 0;
};

/// A corpus that has been read once, and whose passages can then be had in any order.
class NumberedCorpus {
 public:
  /// Throws as number_tokens() and count_corpus() do. `store` outlives this.
  NumberedCorpus(const NumberingOptions& options, const Subsampling& subsampling,
                 std::size_t threads, SpillStore& store, Observer& observer);

  /// That of count_corpus(), without tags.
  const std::vector<LexiconEntry>& words() const { return words_; }
  const WordTable& relations() const { return relations_; }
  std::size_t passages() const { return passages_.size(); }
  std::uint64_t documents() const { return before_.back().documents; }
  std::size_t unmarked_files() const { return unmarked_files_; }

  /// Those that are left out count too.
  std::size_t tokens_in(std::size_t passage) const;
  std::size_t arcs_in(std::size_t passage) const;

  /// Many threads may call it at once.
  void load(std::size_t index, Passage& passage) const;

 private:
  struct Fate {
    Coded word = kLeftOut;
    std::uint32_t highest_lot = UINT32_MAX;  // With which a token stays.
  };
  struct Totals {
    std::uint64_t tokens = 0;
    std::uint64_t documents = 0;
  };

  std::vector<LexiconEntry> words_;
  WordTable relations_;
  std::vector<StoredPassage> passages_;
  std::vector<Totals> before_;  // Each passage, and the end.
  std::vector<Fate> fates_;     // By spelling.
  std::optional<std::uint64_t> first_lot_;
  std::size_t unmarked_files_ = 0;
};

}  // namespace rsa::corpus
