#include "formats/corpus/token_counts.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <span>
#include <string>
#include <tuple>
#include <utility>

#include "base/input_error.hpp"
#include "base/option_name.hpp"
#include "base/utf8.hpp"
#include "base/wording.hpp"
#include "formats/tables/pos_tags.hpp"
#include "io/text_encoding.hpp"

namespace rsa::corpus {
namespace {

// Tokens that share some oddity, and the commonest of them.
struct OddTokens {
  std::uint64_t tokens = 0;
  std::uint64_t most = 0;
  std::string example;

  void add(std::string_view text, std::uint64_t count) {
    tokens += count;
    if (count <= most) return;
    most = count;
    example = in_quotes(text);
  }

  void warn(std::string_view what, Observer& observer) const {
    if (tokens == 0) return;
    observer.warning(fmt::format("tokens {}: {}, such as {}", what, tokens, example));
  }
};

// Adds up the pairs that are one word once case and encoding are settled.
class Vocabulary {
 public:
  Vocabulary(WordCase word_case, std::size_t pairs) : word_case_(word_case), words_(pairs) {
    uses_.reserve(pairs);
  }

  // Gives the word's number, or kNoWord if it is left out.
  WordId add(Token token, std::uint64_t count) {
    if (has_control(token.word)) {
      controls_.add(token.word, count);
      return kNoWord;
    }
    std::string word(token.word);
    if (!is_valid_utf8(word)) recoded_.add(word = decoder_.decode(word), count);
    if (word_case_ == WordCase::lower) word = lowercase(word);
    const auto tag =
        token.tag.empty() ? std::optional(std::string_view()) : universal_tag(token.tag);
    if (!tag) unknown_tags_.add(token.tag, count);
    if (tag != "") tagged_ += count;
    uses_.push_back({words_.add(word), tag.value_or("X"), count});
    return uses_.back().word;
  }

  std::size_t size() const { return words_.size(); }
  WordId find(std::string_view word) const { return words_.find(word); }

  void warn(Observer& observer) const {
    controls_.warn("with a control character, left out", observer);
    recoded_.warn("that are not UTF-8, read as Windows-1252", observer);
    unknown_tags_.warn(has_pos() ? "with an unknown tag, counted as X"
                                 : "with neither Universal nor Penn tags, so that the lexicon "
                                   "has counts only",
                       observer);
  }

  Lexicon lexicon(std::uint64_t min_count) {
    std::ranges::sort(uses_, {}, [](const Use& use) { return std::tie(use.word, use.tag); });
    Lexicon lexicon;
    lexicon.has_pos = has_pos();
    if (min_count <= 1) lexicon.entries.reserve(words_.size());
    for (auto first = uses_.begin(); first != uses_.end();) {
      const auto last =
          std::find_if(first, uses_.end(), [&](const Use& use) { return use.word != first->word; });
      LexiconEntry entry = entry_of({first, last});
      if (entry.count >= min_count) lexicon.entries.push_back(std::move(entry));
      first = last;
    }
    std::ranges::sort(lexicon.entries, [](const LexiconEntry& a, const LexiconEntry& b) {
      return std::tie(b.count, a.word) < std::tie(a.count, b.word);
    });
    return lexicon;
  }

 private:
  struct Use {
    WordId word;
    std::string_view tag;
    std::uint64_t count;
  };

  // Where many tags are unknown, the rest belong to another tag set too, and only look familiar.
  bool has_pos() const { return tagged_ > 0 && unknown_tags_.tokens <= tagged_ / 10; }

  // `uses` are those of one word, in the order of their tags.
  LexiconEntry entry_of(std::span<const Use> uses) const {
    LexiconEntry entry;
    entry.word = words_[uses.front().word];
    std::uint64_t tagged = 0;
    std::uint64_t most = 0;
    std::uint64_t run = 0;
    std::string_view tag;
    for (const Use& use : uses) {
      entry.count += use.count;
      if (use.tag.empty() || !has_pos()) continue;
      tagged += use.count;
      run = (use.tag == tag ? run : 0) + use.count;
      tag = use.tag;
      if (run > most) std::tie(most, entry.pos) = std::tie(run, tag);
    }
    // Rounded down, so that a share just below a threshold stays below it.
    constexpr std::uint64_t kMillion = 1'000'000;
    const std::uint64_t millionths = tagged == 0 ? 0 : most * kMillion / tagged;
    entry.pos_share = static_cast<double>(millionths) / kMillion;
    return entry;
  }

  WordCase word_case_;
  Decoder decoder_{Encoding::windows_1252};
  WordTable words_;
  std::vector<Use> uses_;
  std::uint64_t tagged_ = 0;
  OddTokens controls_;
  OddTokens recoded_;
  OddTokens unknown_tags_;
};

Lexicon checked_lexicon(Vocabulary& vocabulary, std::uint64_t long_tokens, std::uint64_t min_count,
                        Observer& observer) {
  if (long_tokens > 0) {
    observer.warning(
        fmt::format("tokens of over {} bytes, left out: {}", kLongestToken, long_tokens));
  }
  vocabulary.warn(observer);
  if (vocabulary.size() == 0) throw input_error("the corpus holds no words", "check its files");
  Lexicon lexicon = vocabulary.lexicon(min_count);
  if (lexicon.entries.empty()) {
    throw input_error(fmt::format("no word occurs {} times", min_count),
                      "lower " + option("min_count"));
  }
  if (const std::size_t rare = vocabulary.size() - lexicon.entries.size(); rare > 0) {
    observer.note(fmt::format("Left out {} below {}", counted(rare, "word"), option("min_count")));
  }
  return lexicon;
}

}  // namespace

Lexicon TokenCounts::lexicon(WordCase word_case, std::uint64_t min_count, Observer& observer) {
  if (pairs_.size() > kNoWord / 2) {
    throw input_error("the corpus has over two billion distinct words", "check that it is text");
  }
  Vocabulary vocabulary(word_case, pairs_.size());
  std::exchange(pairs_, {}).for_each([&](Token token, std::uint64_t count) {
    vocabulary.add(token, count);
  });
  return checked_lexicon(vocabulary, long_tokens_, min_count, observer);
}

SpelledWords settle_spellings(const WordTable& spellings, std::span<const std::uint64_t> counts,
                              WordCase word_case, std::uint64_t min_count, Observer& observer) {
  Vocabulary vocabulary(word_case, spellings.size());
  std::vector<WordId> places(spellings.size(), kNoWord);
  std::uint64_t long_tokens = 0;
  for (WordId id = 0; id < spellings.size(); ++id) {
    if (spellings[id].size() > kLongestToken) {
      long_tokens += counts[id];
    } else {
      places[id] = vocabulary.add({spellings[id]}, counts[id]);
    }
  }
  Lexicon lexicon = checked_lexicon(vocabulary, long_tokens, min_count, observer);
  std::vector<WordId> place_of(vocabulary.size(), kNoWord);
  for (WordId place = 0; place < lexicon.entries.size(); ++place) {
    place_of[vocabulary.find(lexicon.entries[place].word)] = place;
  }
  for (WordId& place : places) place = place == kNoWord ? kNoWord : place_of[place];
  return {std::move(lexicon), std::move(places)};
}

}  // namespace rsa::corpus
