#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <limits>
#include <optional>
#include <string>
#include <vector>

#include "rsa/matrix_model.hpp"

namespace rsa {

/// Whole numbers from `low` to `high`, both included.
struct Range {
  std::uint64_t low = 0;
  std::uint64_t high = std::numeric_limits<std::uint64_t>::max();

  bool contains(std::uint64_t value) const { return low <= value && value <= high; }
  bool operator==(const Range&) const = default;
};

/// Part `index` of `count`, from 0: the samples whose number, counted through all buckets, leaves
/// the remainder `index` on division by `count`.
struct Shard {
  std::size_t index = 0;
  std::size_t count = 1;
};

/// As a sample's size: each bucket's pool is its one sample.
inline constexpr std::size_t kAllWords = std::numeric_limits<std::size_t>::max();

/// A study. Each field but the last three is the option of that name in the manual, by which
/// messages call it. An empty path means none. Set fields by name: later releases add more.
struct StudyOptions {
  std::filesystem::path models;
  bool lowercase = false;
  bool accept_row_count = false;

  std::vector<std::string> buckets;  ///< Without these, `freq_bins` or `samples_from`, "all".
  std::optional<std::size_t> freq_bins;
  std::optional<std::size_t> samples;  ///< Unset: each bucket's own number.
  std::size_t sample_size = 1000;      ///< Or kAllWords.
  std::uint64_t seed = 0;
  std::filesystem::path lexicon;
  Range low_count = {100, 500};
  std::vector<std::filesystem::path> samples_from;
  bool whole = false;

  std::vector<std::string> measures;  ///< Besides Spearman's rho: names, or lists with commas.
  std::size_t neighbours = 10;
  std::size_t permutations = 0;
  bool per_word = false;
  std::string control;  ///< A model's name, "frequency", or empty for none.
  std::size_t bootstrap = 0;
  std::string target = {};  ///< A group's name, a model's, or empty for none.

  std::string device = "auto";
  std::optional<std::size_t> threads;  ///< Unset: every core that the process may use.
  std::optional<std::size_t> memory;   ///< Bytes. Unset: half of what the process may use.
  std::optional<Shard> shard;
  bool timings = false;

  std::filesystem::path out;
  bool force = false;
  std::string command;  ///< Stored in the result, to say how it was made.

  /// Models in memory. They follow those that `models` lists, which may then be left empty.
  std::vector<MatrixModel> matrices = {};
  /// Further lists, whose models come between those of `models` and `matrices`.
  std::vector<std::filesystem::path> more_lists = {};
};

}  // namespace rsa
