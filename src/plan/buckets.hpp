#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "plan/frequencies.hpp"
#include "rsa/options.hpp"
#include "tables/lexicon.hpp"

namespace rsa {

/// The shared words that pass every filter that is set.
struct Bucket {
  std::string name;
  std::size_t samples = 1;
  std::optional<Range> count = {};
  std::string pos = {};  ///< A Universal tag that at least 90% of a word's occurrences have.
  /// Places by frequency, from 1, among the words that pass `count` and `pos`.
  std::optional<Range> rank = {};

  bool has_filter() const { return count || rank || !pos.empty(); }

  /// Whether the entry passes `count` and `pos`.
  bool admits(const LexiconEntry& entry) const;

  /// The filters in words, such as "NOUN, count from 501, rank 1 to 1000".
  std::string describe() const;

  /// The words of `ranked` that pass, in ascending order.
  std::vector<WordId> pool(std::span<const RankedWord> ranked) const;
};

/// What `StudyOptions::buckets` may hold.
std::vector<std::string> bucket_names();

/// The buckets that the options ask for, each once, for a shared vocabulary of that size.
/// `lexicon` may be null. Throws InputError on an unknown name, or if a bucket needs counts or tags
/// that are not there; neither depends on the size.
std::vector<Bucket> choose_buckets(const StudyOptions& options, const Lexicon* lexicon,
                                   std::size_t shared_words);

}  // namespace rsa
