#include "formats/corpus/numbered_corpus.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "base/split_mix.hpp"
#include "formats/corpus/token_counts.hpp"

namespace rsa::corpus {

NumberedCorpus::NumberedCorpus(const NumberingOptions& options, const Subsampling& subsampling,
                               std::size_t threads, SpillStore& store, Observer& observer) {
  Numbering numbering = number_tokens(options, threads, store, observer);
  SpelledWords spelled =
      settle_spellings(numbering.spellings, numbering.counts,
                       options.corpus.lowercase ? WordCase::lower : WordCase::keep,
                       options.corpus.min_count, observer);
  words_ = std::move(spelled.lexicon.entries);
  relations_ = std::move(numbering.relations);
  passages_ = std::move(numbering.passages);
  unmarked_files_ = numbering.unmarked_files;

  before_.emplace_back();
  for (std::size_t i = 0; i < passages_.size(); ++i) {
    before_.push_back(
        {before_[i].tokens + tokens_in(i), before_[i].documents + passages_[i].documents});
  }

  double tokens = 0;
  for (const LexiconEntry& word : words_) tokens += static_cast<double>(word.count);
  fates_.resize(spelled.places.size());
  for (std::size_t spelling = 0; spelling < fates_.size(); ++spelling) {
    const WordId word = spelled.places[spelling];
    if (word == kNoWord) continue;
    const double chance =
        std::sqrt(subsampling.threshold * tokens / static_cast<double>(words_[word].count));
    fates_[spelling] = {word, static_cast<std::uint32_t>(std::min(chance, 1.0) * UINT32_MAX)};
  }
  if (subsampling.threshold < 1) first_lot_ = SplitMix64(subsampling.seed).next();
}

std::size_t NumberedCorpus::tokens_in(std::size_t passage) const {
  return passages_[passage].tokens.size() / sizeof(Coded);
}

std::size_t NumberedCorpus::arcs_in(std::size_t passage) const {
  return passages_[passage].arcs.size() / sizeof(Arc);
}

void NumberedCorpus::load(std::size_t index, Passage& passage) const {
  const StoredPassage& stored = passages_[index];
  stored.tokens.read(passage.tokens);
  stored.arcs.read(passage.arcs);
  passage.documents_before = before_[index].documents;
  std::uint64_t place = before_[index].tokens;
  for (Coded& token : passage.tokens) {
    Fate fate = fates_[token & kNumberBits];
    if (first_lot_) {
      fate.word |= SplitMix64(*first_lot_ + place++).next() >> 32 > fate.highest_lot ? kLeftOut : 0;
    }
    token = (token & ~kNumberBits) | fate.word;
    if (stored.sentences_are_documents)
      token |= (token & kStartsSentence) != 0 ? kStartsDocument : 0;
  }
  const auto is_left_out = [&](std::uint32_t at) {
    return (passage.tokens[at] & kNumberBits) == kLeftOut;
  };
  std::erase_if(passage.arcs, [&](const Arc& arc) {
    return is_left_out(arc.head) || is_left_out(arc.dependent);
  });
}

}  // namespace rsa::corpus
