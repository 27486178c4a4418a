#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "rsa/error.hpp"

namespace rsa {

enum class Sampling {
  disjoint,     ///< No word is in two samples.
  overlapping,  ///< The pool ran out and was shuffled again.
  given,        ///< Read from a file.
};

/// The name that a result file stores.
constexpr std::string_view to_string(Sampling sampling) {
  if (sampling == Sampling::given) return "given";
  return sampling == Sampling::disjoint ? "disjoint" : "overlapping";
}

/// The samples of one bucket, all of one size.
struct Samples {
  std::string bucket;
  std::string pool;  ///< Which words they were drawn from, such as "count 100 to 500".
  std::size_t pool_size = 0;
  Sampling sampling = Sampling::disjoint;
  std::size_t sample_size = 0;
  std::vector<std::uint32_t> word_ids;  ///< [sample, word]: positions in Result::words.

  /// Of the words drawn that the lexicon has. Absent without a lexicon.
  std::optional<double> median_count = {};
  /// Of their places by frequency among the shared words, from 1. Absent where nothing is known of
  /// frequency.
  std::optional<double> median_rank = {};

  std::size_t count() const { return sample_size == 0 ? 0 : word_ids.size() / sample_size; }
};

struct BucketResult {
  Samples samples;
  /// [sample, model, model], symmetric. NaN where either model's RSM is constant.
  std::vector<double> spearman;
};

struct InputFile {
  std::string path;
  std::uint64_t fingerprint = 0;  ///< Of the content, so the same for a copy.
};

/// How a result was made.
struct Provenance {
  std::string program_version;
  std::string command;
  std::string device;
  std::uint64_t seed = 0;
  bool lowercase = false;
  std::vector<InputFile> inputs;  ///< The models in order, the lexicon, word lists, sample files.
};

struct Result {
  std::vector<std::string> models;  ///< Names, in the list's order.
  std::size_t shared_words = 0;     ///< How many words every model has.
  std::vector<std::string> words;   ///< Each word that is in any sample, once.
  std::vector<BucketResult> buckets;
  Provenance provenance;
};

/// Reads what a study wrote: two or more models, and one or more buckets, each with samples. Throws
/// InputError if the file is damaged, is a shard, has a newer format, or is no result at all.
Result read_result(const std::filesystem::path& file);

}  // namespace rsa
