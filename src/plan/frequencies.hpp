#pragma once

#include <vector>

#include "plan/vocabulary.hpp"
#include "rsa/observer.hpp"
#include "tables/lexicon.hpp"

namespace rsa {

struct RankedWord {
  WordId word = 0;
  const LexiconEntry* entry = nullptr;  ///< Null without a lexicon.
};

/// The shared words that the lexicon has, most frequent first, and those of equal count in byte
/// order. Tells the observer how many it lacks.
std::vector<RankedWord> rank_by_count(const Vocabulary& vocabulary, const Lexicon& lexicon,
                                      Observer& observer);

/// The shared words in the first model's row order, and a note that says so. Throws InputError
/// where that order is alphabetical, and so says nothing of frequency.
std::vector<RankedWord> rank_by_row(const Vocabulary& vocabulary, Observer& observer);

}  // namespace rsa
