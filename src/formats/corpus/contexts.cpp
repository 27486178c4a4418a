#include "formats/corpus/contexts.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <memory>
#include <numeric>
#include <utility>

#include "base/option_name.hpp"
#include "base/utf8.hpp"
#include "base/word_table.hpp"
#include "io/checksum.hpp"
#include "io/text_encoding.hpp"

namespace rsa {
namespace {

// A sentence's lot is a seeded hash of its text, and each word keeps the lowest lots that it meets.
// Words thus agree on sentences wherever they can, which leaves fewer for a network to read.
class ContextSampler final : public corpus::TokenSink {
 public:
  explicit ContextSampler(const ContextOptions& options)
      : options_(options), words_(options.words.size()), draws_(options.words.size()) {
    for (const std::string& word : options.words) words_.add(word);
  }

  void add(corpus::Token token) override {
    std::string_view word = token.word;
    if (word == "<s>" || word == "</s>") return end_sentence();
    if (word.size() > corpus::kLongestToken) return;
    if (!std::ranges::all_of(word, is_printable_ascii)) {
      if (corpus::has_control(word)) return;
      if (!is_valid_utf8(word)) word = recoded_ = decoder_.decode(word);
    }
    const WordId id = options_.corpus.lowercase && std::ranges::any_of(word, may_be_capital)
                          ? id_of(lowercase(word))
                          : id_of(word);
    if (id != kNoWord) ++draws_[id].occurrences;
    if (++length_ <= options_.length.high) {
      current_.text.append(word).push_back('\n');
      current_.words.push_back(id);
    }
    if (corpus::ends_sentence(token)) end_sentence();
  }

  void end_sentence() override {
    if (length_ >= options_.length.low && length_ <= options_.length.high) {
      offer_current();
      fitting_tokens_ += length_;
    }
    all_tokens_ += std::exchange(length_, 0);
    current_.text.clear();
    current_.words.clear();
  }

  void warn_of_lengths(Observer& observer) const {
    constexpr std::uint64_t kFewInHundred = 5;
    if (100 * fitting_tokens_ >= kFewInHundred * all_tokens_) return;
    observer.warning(fmt::format(
        "only {} of the corpus's {} tokens are in sentences of {} to {}; if a line "
        "holds several sentences, give each its own, or else change {}",
        fitting_tokens_, all_tokens_, options_.length.low, options_.length.high, option("length")));
  }

  Contexts contexts() const {
    Contexts found;
    std::vector<Use> uses;
    for (const WordId word : chosen_words()) {
      const auto place = static_cast<std::int32_t>(found.words.size());
      found.words.emplace_back(words_[word]);
      found.occurrences.push_back(static_cast<std::int64_t>(draws_[word].occurrences));
      for (const Drawn& drawn : draws_[word].sentences) {
        uses.push_back({drawn.lot, drawn.sentence.get(), word, place});
      }
    }
    std::ranges::sort(uses, {}, &Use::lot);

    WordTable spellings;
    for (std::size_t i = 0; i < uses.size(); ++i) {
      const Sentence& sentence = *uses[i].sentence;
      if (i == 0 || uses[i].sentence != uses[i - 1].sentence) append(sentence, spellings, found);
      const auto owners = std::span(found.owners).last(sentence.words.size());
      for (std::size_t at = 0; at < owners.size(); ++at) {
        if (sentence.words[at] == uses[i].word) owners[at] = uses[i].place;
      }
    }
    found.starts.push_back(std::ssize(found.tokens));
    for (WordId id = 0; id < spellings.size(); ++id) found.spellings.emplace_back(spellings[id]);
    return found;
  }

 private:
  struct Sentence {
    std::string text;           // A token a line.
    std::vector<WordId> words;  // Of each token, or kNoWord.
  };
  struct Drawn {
    std::uint64_t lot;
    std::shared_ptr<const Sentence> sentence;
  };
  struct Draw {
    std::uint64_t occurrences = 0;
    std::uint64_t lot_to_beat = UINT64_MAX;  // Most sentences lose without a look at the others.
    std::vector<Drawn> sentences;            // By lot.
  };
  struct Use {
    std::uint64_t lot;
    const Sentence* sentence;
    WordId word;
    std::int32_t place;  // In Contexts::words.
  };

  static bool is_printable_ascii(unsigned char c) { return c >= ' ' && c < 0x80; }
  static bool may_be_capital(unsigned char c) { return (c >= 'A' && c <= 'Z') || c >= 0x80; }

  static void append(const Sentence& sentence, WordTable& spellings, Contexts& to) {
    to.starts.push_back(std::ssize(to.tokens));
    for (std::string_view rest = sentence.text; !rest.empty();) {
      to.tokens.push_back(static_cast<std::int32_t>(spellings.add(take_line(rest))));
    }
    to.owners.resize(to.tokens.size(), Contexts::kNoOwner);
  }

  WordId id_of(std::string_view word) {
    if (!options_.words.empty()) return words_.find(word);
    const WordId id = words_.add(word);
    draws_.resize(words_.size());
    return id;
  }

  void offer_current() {
    const std::uint64_t lot = checksum(current_.text, options_.seed);
    std::shared_ptr<const Sentence> shared;
    for (const WordId word : current_.words) {
      if (word == kNoWord || lot >= draws_[word].lot_to_beat) continue;
      std::vector<Drawn>& drawn = draws_[word].sentences;
      const auto place = std::ranges::lower_bound(drawn, lot, {}, &Drawn::lot);
      if (place != drawn.end() && place->lot == lot) continue;
      if (!shared) shared = std::make_shared<const Sentence>(current_);
      drawn.insert(place, {lot, shared});
      if (drawn.size() > options_.per_word) drawn.pop_back();
      if (drawn.size() == options_.per_word) draws_[word].lot_to_beat = drawn.back().lot;
    }
  }

  std::vector<WordId> chosen_words() const {
    std::vector<WordId> ids(words_.size());
    std::iota(ids.begin(), ids.end(), 0);
    if (!options_.words.empty()) return ids;
    const auto count = [&](WordId id) { return draws_[id].occurrences; };
    std::erase_if(ids, [&](WordId id) { return count(id) < options_.corpus.min_count; });
    std::ranges::sort(ids, [&](WordId a, WordId b) {
      return std::pair(count(b), words_[a]) < std::pair(count(a), words_[b]);
    });
    return ids;
  }

  const ContextOptions& options_;
  WordTable words_;
  std::vector<Draw> draws_;  // By word.
  Sentence current_;         // Cut off once it is too long.
  std::uint64_t length_ = 0;
  std::uint64_t all_tokens_ = 0;
  std::uint64_t fitting_tokens_ = 0;
  Decoder decoder_{Encoding::windows_1252};
  std::string recoded_;
};

}  // namespace

Contexts draw_contexts(const ContextOptions& options, Observer& observer) {
  ContextSampler sampler(options);
  read_corpus(options.corpus, sampler, observer);
  sampler.warn_of_lengths(observer);
  return sampler.contexts();
}

}  // namespace rsa
