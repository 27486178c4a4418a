#include "tasks/plan/frequencies.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>
#include <string>

#include "base/input_error.hpp"
#include "base/option_name.hpp"
#include "base/utf8.hpp"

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
  const std::size_t first = vocabulary.first_model();
  const std::size_t count = std::min<std::size_t>(ranked.size(), 400);
  std::vector<std::string> probes;
  for (std::size_t i = 0; i < count; ++i) {
    const Row row = vocabulary.row(first, ranked[i * ranked.size() / count].word);
    probes.emplace_back(vocabulary.models()[first].word(row));
  }
  if (mostly_sorted(probes)) return true;
  std::ranges::transform(probes, probes.begin(), lowercase);  // As a dictionary sorts.
  return mostly_sorted(probes);
}

std::vector<RankedWord> rank_by_count(const Vocabulary& vocabulary, const Lexicon& lexicon) {
  std::vector<RankedWord> ranked;
  for (const LexiconEntry& entry : lexicon.entries) {
    const WordId word = vocabulary.words().find(entry.word);
    if (word != kNoWord) ranked.push_back({word, &entry});
  }
  std::ranges::sort(ranked, [](const RankedWord& a, const RankedWord& b) {
    if (a.entry->rate != b.entry->rate) return a.entry->rate > b.entry->rate;
    return a.entry->count != b.entry->count ? a.entry->count > b.entry->count : a.word < b.word;
  });
  return ranked;
}

std::vector<RankedWord> rank_by_row(const Vocabulary& vocabulary) {
  const std::size_t first = vocabulary.first_model();
  std::vector<RankedWord> ranked(vocabulary.models()[first].rows, {kNoWord});
  for (WordId word = 0; word < vocabulary.words().size(); ++word) {
    if (const Row row = vocabulary.row(first, word); row != kAbsentRow) ranked[row].word = word;
  }
  std::erase_if(ranked, [](const RankedWord& row) { return row.word == kNoWord; });
  if (is_alphabetical(vocabulary, ranked)) return {};
  ranked.shrink_to_fit();
  return ranked;
}

void account_for_lexicon(std::size_t shared, std::size_t counted, Observer& observer) {
  const std::size_t uncounted = shared - counted;
  const std::string gap = fmt::format(
      "lacks {} of the {} shared words, which are therefore in no bucket that goes by frequency",
      uncounted, shared);
  if (uncounted > counted) {
    observer.warning("the lexicon " + gap + "\n  check that it spells words as the models do; " +
                     option("lowercase") + " ignores case");
  } else if (uncounted > 0) {
    observer.note("The lexicon " + gap);
  }
}

}  // namespace

std::vector<RankedWord> rank_words(const Vocabulary& vocabulary, const Lexicon* lexicon) {
  return lexicon != nullptr ? rank_by_count(vocabulary, *lexicon) : rank_by_row(vocabulary);
}

void account_for_ranks(const Vocabulary& vocabulary, const Lexicon* lexicon,
                       std::span<const RankedWord> ranked, Observer& observer) {
  const std::size_t shared = vocabulary.words().size();
  if (lexicon != nullptr) return account_for_lexicon(shared, ranked.size(), observer);
  const std::string first = in_quotes(vocabulary.models()[vocabulary.first_model()].name);
  if (ranked.empty() && shared > 0) {
    throw input_error(
        fmt::format("the words of the first model, {}, are in alphabetical order", first),
        "without a lexicon, that model's row order has to stand for frequency\n"
        "give word counts with " +
            option("lexicon", "FILE") + ", or list first a model that is sorted by frequency");
  }
  observer.note(fmt::format("No lexicon: the row order of {} stands for frequency, highest first{}",
                            first,
                            ranked.size() < shared ? "; the words that it lacks have none" : ""));
}

void set_medians(const Vocabulary& vocabulary, std::span<const RankedWord> ranked, bool has_counts,
                 std::span<Samples> buckets) {
  std::vector<WordId> place_of(vocabulary.words().size(), kNoWord);
  for (WordId place = 0; place < ranked.size(); ++place) place_of[ranked[place].word] = place;
  for (Samples& samples : buckets) {
    std::vector<WordId> places;
    for (const WordId word : samples.word_ids) {
      if (place_of[word] != kNoWord) places.push_back(place_of[word]);
    }
    if (places.empty()) continue;
    const auto nth = [&](std::size_t n) {
      std::ranges::nth_element(places, places.begin() + static_cast<std::ptrdiff_t>(n));
      return places[n];
    };
    const WordId lower = nth((places.size() - 1) / 2);
    const WordId upper = nth(places.size() / 2);
    samples.median_rank = 1 + std::midpoint<double>(lower, upper);
    if (!has_counts) continue;
    samples.median_count = std::midpoint(static_cast<double>(ranked[lower].entry->count),
                                         static_cast<double>(ranked[upper].entry->count));
  }
}

}  // namespace rsa
