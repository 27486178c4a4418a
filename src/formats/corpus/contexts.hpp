#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "formats/corpus/corpus.hpp"
#include "rsa/options.hpp"

namespace rsa {

struct ContextOptions {
  /// With `lowercase`, a token counts for its word in lower case, and stays as written.
  CorpusOptions corpus;
  /// Distinct. If there are none: all that the corpus has `min_count` times, most frequent first.
  std::vector<std::string> words;
  std::size_t per_word = 10;
  Range length = {4, 21};  ///< Of a sentence, in tokens.
  std::uint64_t seed = 0;
};

/// Sentences that were drawn for words, each held once.
struct Contexts {
  static constexpr std::int32_t kNoOwner = -1;

  std::vector<std::string> words;
  std::vector<std::int64_t> occurrences;  ///< Of each word, in sentences of any length.

  std::vector<std::string> spellings;  ///< The distinct tokens.
  std::vector<std::int32_t> tokens;    ///< Places in `spellings`, sentence after sentence.
  std::vector<std::int32_t> owners;    ///< The token's word, if its sentence was drawn for that.
  std::vector<std::int64_t> starts;    ///< Of each sentence in `tokens`, and then their end.
};

/// Draws up to `per_word` of each word's distinct sentences, all equally likely. They depend on the
/// seed, but not on the other words or on the order of the corpus. Reads each file once, and holds
/// only what is drawn. Throws InputError.
Contexts draw_contexts(const ContextOptions& options, Observer& observer);

}  // namespace rsa
