#include "tasks/count/contexts.hpp"

#include <fmt/format.h>

#include <atomic>
#include <numeric>
#include <span>

#include "base/input_error.hpp"
#include "base/option_name.hpp"
#include "base/parallel.hpp"

namespace rsa::count {
namespace {

using corpus::Arc;
using corpus::Coded;
using corpus::kLeftOut;
using corpus::kNumberBits;
using corpus::kStartsDocument;
using corpus::kStartsSentence;
using corpus::NumberedCorpus;
using corpus::Passage;

// Values grouped by word, by a counting sort.
class WordIndex {
 public:
  static constexpr std::size_t kAhead = 12;  // So many values may be read past a word's last.

  template <class ValueAt>
  WordIndex(std::size_t words, std::span<const Coded> keys, const ValueAt& value_at)
      : starts_(words + 2), values_(keys.size() + kAhead) {
    for (const Coded key : keys) ++starts_[(key & kNumberBits) + 2];
    std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
    for (std::uint32_t i = 0; i < keys.size(); ++i) {
      values_[starts_[(keys[i] & kNumberBits) + 1]++] = value_at(i);
    }
  }

  std::span<const std::uint32_t> operator[](WordId word) const {
    return {values_.data() + starts_[word], values_.data() + starts_[word + 1]};
  }

 private:
  std::vector<std::uint32_t> starts_;
  std::vector<std::uint32_t> values_;
};

// Keeps the tokens and no pairs, so that its memory does not grow with the window. The first
// `overlap` tokens are an earlier batch's, which has counted the pairs among them.
class WindowBatch final : public Batch {
 public:
  WindowBatch(std::size_t words, std::vector<Coded> tokens, std::size_t overlap,
              std::span<const std::uint64_t> amounts)
      : tokens_(std::move(tokens)),
        places_(words, tokens_, std::identity{}),
        overlap_(overlap),
        amounts_(amounts) {
    if (tokens_.empty()) return;
    tokens_.front() |= kStartsSentence;
    tokens_.push_back(kStartsSentence);
  }

  void add_row(WordId word, RowSums& row) const override {
    const std::span<const std::uint64_t> amounts = amounts_;
    const Coded* const own = tokens_.data() + overlap_;
    for (const std::uint32_t& place : places_[word]) {
      __builtin_prefetch(&tokens_[(&place)[WordIndex::kAhead]]);
      const Coded* left = &tokens_[place];
      const Coded* right = left;
      for (const std::uint64_t amount : left >= own ? amounts : amounts.first(0)) {
        if ((*left & kStartsSentence) != 0) break;
        row.add(*--left & kNumberBits, amount);
      }
      for (const std::uint64_t amount : amounts) {
        if ((*++right & kStartsSentence) != 0) break;
        if (right >= own) row.add(*right, amount);
      }
    }
  }

 private:
  std::vector<Coded> tokens_;
  WordIndex places_;
  std::size_t overlap_;
  std::span<const std::uint64_t> amounts_;  // By distance, from 1.
};

class Windows final : public Contexts {
 public:
  Windows(const NumberedCorpus& corpus, std::size_t reach, Weight weight) : corpus_(corpus) {
    // Whole numbers add up alike in any order. Every distance up to 16 divides this one.
    constexpr std::uint64_t kHarmonicUnit = std::uint64_t{720720} * 256;
    for (std::size_t distance = 1; distance <= reach; ++distance) {
      amounts_.push_back(weight == Weight::harmonic ? (kHarmonicUnit + distance / 2) / distance
                                                    : 1);
    }
  }

  std::size_t size() const override { return corpus_.words().size(); }
  std::string name(std::size_t column) const override { return corpus_.words()[column].word; }
  std::uint64_t unit() const override { return amounts_.front(); }
  std::size_t per_token() const override { return 2 * amounts_.size(); }
  std::size_t bytes_of(std::size_t passage) const override {
    return corpus_.tokens_in(passage) * 2 * sizeof(Coded);
  }

  std::unique_ptr<Batch> batch(std::size_t first_passage, std::size_t end) const override {
    Passage passage;
    std::vector<Coded> tokens;
    Coded starts = 0;
    const auto append = [&](std::size_t index) {
      corpus_.load(index, passage);
      std::size_t kept = tokens.size();
      tokens.resize(kept + passage.tokens.size());
      for (const Coded token : passage.tokens) {
        tokens[kept] = (token & ~kStartsDocument) | starts;
        const bool stays = (token & kNumberBits) != kLeftOut;
        starts = stays ? 0 : tokens[kept] & kStartsSentence;
        kept += stays ? 1 : 0;
      }
      tokens.resize(kept);
    };
    const std::size_t from = overlap_start(first_passage);
    std::size_t most = 1;
    for (std::size_t index = from; index < end; ++index) most += corpus_.tokens_in(index);
    tokens.reserve(most);
    for (std::size_t index = from; index < first_passage; ++index) append(index);
    const std::size_t overlap = std::min(tokens.size(), amounts_.size());
    tokens.erase(tokens.begin(), tokens.end() - static_cast<std::ptrdiff_t>(overlap));
    for (std::size_t index = first_passage; index < end; ++index) append(index);
    return std::make_unique<WindowBatch>(size(), std::move(tokens), overlap, amounts_);
  }

 private:
  // The earliest passage that a window from this one may reach.
  std::size_t overlap_start(std::size_t index) const {
    Passage passage;
    for (std::size_t kept = 0; index > 0 && kept < amounts_.size();) {
      corpus_.load(--index, passage);
      for (const Coded token : passage.tokens) {
        if ((token & kStartsSentence) != 0) return index;
        kept += (token & kNumberBits) != kLeftOut ? 1 : 0;
      }
    }
    return index;
  }

  const NumberedCorpus& corpus_;
  std::vector<std::uint64_t> amounts_;
};

struct Pairs {
  std::vector<WordId> words;
  std::vector<std::uint32_t> columns;

  void add(WordId word, std::size_t column) {
    words.push_back(word);
    columns.push_back(static_cast<std::uint32_t>(column));
  }
};

class PairBatch final : public Batch {
 public:
  PairBatch(std::size_t words, const Pairs& pairs)
      : columns_(words, pairs.words, [&](std::size_t i) { return pairs.columns[i]; }) {}

  void add_row(WordId word, RowSums& row) const override {
    for (const std::uint32_t column : columns_[word]) row.add(column, 1);
  }

 private:
  WordIndex columns_;
};

// Contexts of which a token has few, so that a batch can list them.
class ListedContexts : public Contexts {
 public:
  explicit ListedContexts(const NumberedCorpus& corpus) : corpus_(corpus) {}

  std::size_t per_token() const final { return 2; }
  std::size_t bytes_of(std::size_t passage) const final {
    return most_pairs(passage) * 3 * sizeof(std::uint32_t);
  }

  std::unique_ptr<Batch> batch(std::size_t first_passage, std::size_t end) const final {
    std::size_t most = 0;
    for (std::size_t index = first_passage; index < end; ++index) most += most_pairs(index);
    Pairs pairs;
    pairs.words.reserve(most);
    pairs.columns.reserve(most);
    Passage passage;
    for (std::size_t index = first_passage; index < end; ++index) {
      corpus_.load(index, passage);
      list(passage, pairs);
    }
    return std::make_unique<PairBatch>(corpus_.words().size(), pairs);
  }

 protected:
  const NumberedCorpus& corpus() const { return corpus_; }

 private:
  virtual std::size_t most_pairs(std::size_t passage) const { return 2 * corpus_.arcs_in(passage); }
  virtual void list(const Passage& passage, Pairs& pairs) const = 0;

  const NumberedCorpus& corpus_;
};

class Documents final : public ListedContexts {
 public:
  using ListedContexts::ListedContexts;

  std::size_t size() const override { return corpus().documents(); }
  std::string name(std::size_t column) const override { return std::to_string(column + 1); }

 private:
  std::size_t most_pairs(std::size_t passage) const override { return corpus().tokens_in(passage); }

  void list(const Passage& passage, Pairs& pairs) const override {
    std::size_t begun = passage.documents_before;
    for (const Coded token : passage.tokens) {
      begun += (token & kStartsDocument) != 0 ? 1 : 0;
      if ((token & kNumberBits) != kLeftOut) pairs.add(token & kNumberBits, begun - 1);
    }
  }
};

// Calls visit(word, other, role) for both ends of each arc. The role of the other word is twice the
// relation, and one more if it is the head.
template <class Visit>
void for_each_end(const Passage& passage, const Visit& visit) {
  for (const Arc& arc : passage.arcs) {
    const WordId head = passage.tokens[arc.head] & kNumberBits;
    const WordId dependent = passage.tokens[arc.dependent] & kNumberBits;
    visit(head, dependent, 2 * std::size_t{arc.relation});
    visit(dependent, head, 2 * std::size_t{arc.relation} + 1);
  }
}

class FilteredDependencies final : public ListedContexts {
 public:
  using ListedContexts::ListedContexts;

  std::size_t size() const override { return corpus().words().size(); }
  std::string name(std::size_t column) const override { return corpus().words()[column].word; }

 private:
  void list(const Passage& passage, Pairs& pairs) const override {
    for_each_end(passage, [&](WordId word, WordId other, std::size_t) { pairs.add(word, other); });
  }
};

// A bit for each word in each role says whether it occurs. Its column is the number of bits before.
class TypedDependencies final : public ListedContexts {
 public:
  explicit TypedDependencies(const NumberedCorpus& corpus)
      : ListedContexts(corpus), roles_(2 * corpus.relations().size()) {
    constexpr std::size_t kMostRelations = 100'000;
    constexpr std::size_t kMostBits = std::size_t{1} << 36;
    if (roles_ > 2 * kMostRelations || corpus.words().size() * roles_ > kMostBits) {
      throw input_error(
          fmt::format("{} relations of {} words are too many", roles_ / 2, corpus.words().size()),
          "check the relations' column, or raise " + option("min_count"));
    }
    bits_.resize(corpus.words().size() * roles_ / 64 + 1);
    parallel_for(corpus.passages(), [&](std::size_t index) { mark(index); });
    for (std::size_t at = 0; at < bits_.size(); ++at) {
      before_.push_back(static_cast<std::uint32_t>(keys_.size()));
      for (std::uint64_t bits = bits_[at]; bits != 0; bits &= bits - 1) {
        keys_.push_back(64 * at + std::countr_zero(bits));
      }
    }
  }

  std::size_t size() const override { return keys_.size(); }
  std::string name(std::size_t column) const override {
    const std::size_t role = keys_[column] % roles_;
    return fmt::format("{}{}/{}", corpus().relations()[static_cast<WordId>(role / 2)],
                       role % 2 == 0 ? "" : "-1", corpus().words()[keys_[column] / roles_].word);
  }

 private:
  void mark(std::size_t index) {
    Passage passage;
    corpus().load(index, passage);
    for_each_end(passage, [&](WordId, WordId other, std::size_t role) {
      const std::size_t key = other * roles_ + role;
      const std::uint64_t bit = std::uint64_t{1} << key % 64;
      const std::atomic_ref bits(bits_[key / 64]);
      if ((bits.load(std::memory_order_relaxed) & bit) == 0) bits |= bit;
    });
  }

  void list(const Passage& passage, Pairs& pairs) const override {
    for_each_end(passage, [&](WordId word, WordId other, std::size_t role) {
      const std::size_t key = other * roles_ + role;
      const std::uint64_t lower = bits_[key / 64] & ((std::uint64_t{1} << key % 64) - 1);
      pairs.add(word, before_[key / 64] + std::popcount(lower));
    });
  }

  std::size_t roles_;
  std::vector<std::uint64_t> bits_;
  std::vector<std::uint32_t> before_;
  std::vector<std::uint64_t> keys_;  // By column.
};

}  // namespace

std::unique_ptr<Contexts> contexts_of(const NumberedCorpus& corpus, Context context,
                                      Weight weight) {
  switch (context.kind) {
    case ContextKind::window:
      return std::make_unique<Windows>(corpus, context.reach, weight);
    case ContextKind::filtered:
      return std::make_unique<FilteredDependencies>(corpus);
    case ContextKind::typed:
      return std::make_unique<TypedDependencies>(corpus);
    case ContextKind::document:
      break;
  }
  return std::make_unique<Documents>(corpus);
}

}  // namespace rsa::count
