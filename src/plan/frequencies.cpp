#include "plan/frequencies.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <string>

#include "core/input_error.hpp"
#include "core/utf8.hpp"

namespace rsa {
namespace {

// Whether nine in ten pairs of words are in one direction of the alphabet. Neighbours alone would
// mislead: tools that sort by count often sort the long runs of equal counts by spelling.
bool mostly_sorted(const std::vector<std::string>& words) {
  std::size_t ascending = 0;
  std::size_t descending = 0;
  for (std::size_t a = 0; a < words.size(); ++a) {
    for (std::size_t b = a + 1; b < words.size(); ++b) {
      ascending += words[a] < words[b] ? 1 : 0;
      descending += words[a] > words[b] ? 1 : 0;
    }
  }
  return std::max(ascending, descending) > 9 * std::min(ascending, descending);
}

bool is_alphabetical(const Vocabulary& vocabulary, const std::vector<RankedWord>& ranked) {
  const std::size_t count = std::min<std::size_t>(ranked.size(), 400);
  std::vector<std::string> probes;
  for (std::size_t i = 0; i < count; ++i) {
    const Row row = vocabulary.row(0, ranked[i * ranked.size() / count].word);
    probes.emplace_back(vocabulary.models().front().word(row));
  }
  if (mostly_sorted(probes)) return true;
  std::ranges::transform(probes, probes.begin(), lowercase);  // As a dictionary sorts.
  return mostly_sorted(probes);
}

}  // namespace

std::vector<RankedWord> rank_by_count(const Vocabulary& vocabulary, const Lexicon& lexicon,
                                      Observer& observer) {
  std::vector<RankedWord> ranked;
  for (const LexiconEntry& entry : lexicon.entries) {
    const WordId word = vocabulary.words().find(entry.word);
    if (word != kNoWord) ranked.push_back({word, &entry});
  }
  std::ranges::sort(ranked, [](const RankedWord& a, const RankedWord& b) {
    return a.entry->count != b.entry->count ? a.entry->count > b.entry->count : a.word < b.word;
  });

  const std::size_t shared = vocabulary.words().size();
  const std::size_t uncounted = shared - ranked.size();
  const std::string gap =
      fmt::format("lacks {} of the {} shared words, which are therefore in no bucket but 'all'",
                  uncounted, shared);
  if (uncounted > ranked.size()) {
    observer.warning("the lexicon " + gap +
                     "\n  check that it spells words as the models do; --lowercase ignores case");
  } else if (uncounted > 0) {
    observer.note("The lexicon " + gap);
  }
  return ranked;
}

std::vector<RankedWord> rank_by_row(const Vocabulary& vocabulary, Observer& observer) {
  std::vector<RankedWord> ranked(vocabulary.words().size());
  for (WordId word = 0; word < ranked.size(); ++word) ranked[word].word = word;
  std::ranges::sort(ranked, {}, [&](const RankedWord& a) { return vocabulary.row(0, a.word); });

  const std::string first = in_quotes(vocabulary.models().front().name);
  if (is_alphabetical(vocabulary, ranked)) {
    throw input_error(
        fmt::format("the words of the first model, {}, are in alphabetical order", first),
        "without a lexicon, that model's row order has to stand for frequency\n"
        "give word counts with --lexicon FILE, or list first a model that is sorted by frequency");
  }
  observer.note(
      fmt::format("No lexicon: the row order of {} stands for frequency, highest first", first));
  return ranked;
}

}  // namespace rsa
