#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "base/word_table.hpp"
#include "formats/corpus/pair_table.hpp"
#include "formats/corpus/token_sink.hpp"
#include "formats/tables/lexicon.hpp"
#include "rsa/observer.hpp"

namespace rsa::corpus {

/// Counts words and tags as they are written. Case, encoding and the tags' meaning are settled in
/// lexicon(), once for each distinct pair rather than for each token.
class TokenCounts final : public TokenSink {
 public:
  void add(Token token) override {
    if (token.word.size() + token.tag.size() <= kLongestToken) return pairs_.add(token);
    ++long_tokens_;
  }

  /// As count_corpus() gives it. This uses the counts up.
  Lexicon lexicon(WordCase word_case, std::uint64_t min_count, Observer& observer);

 private:
  PairTable pairs_;
  std::uint64_t long_tokens_ = 0;
};

struct SpelledWords {
  Lexicon lexicon;
  std::vector<WordId> places;  ///< In the lexicon, for each spelling; or kNoWord.
};

/// As TokenCounts::lexicon(), of spellings that have been counted without their tags.
SpelledWords settle_spellings(const WordTable& spellings, std::span<const std::uint64_t> counts,
                              WordCase word_case, std::uint64_t min_count, Observer& observer);

}  // namespace rsa::corpus
