#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <map>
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

/// Frozen: the name that a result file stores.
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

  /// Likewise laid out. Each is empty unless Method::measures names it.
  std::vector<double> pearson = {};
  std::vector<double> kendall = {};
  std::vector<double> rho_a = {};
  std::vector<double> cka = {};
  std::vector<double> knn = {};
  std::vector<double> spearman_partial = {};  ///< NaN for the control itself.
  std::vector<double> spearman_p = {};        ///< Of the Mantel test. NaN on the diagonal.

  /// With Method::per_word, [sample, word, pair]. The pairs run (0, 1), (0, 2) ... (1, 2) ...
  std::vector<float> word_spearman = {};

  /// Of a whole pool, laid out as `spearman`: how far that can be from its exact value.
  std::vector<double> spearman_bound = {};

  /// By name, those of Method::measures that have no field above. Laid out as `spearman`.
  std::map<std::string, std::vector<double>, std::less<>> other_measures = {};

  /// With a Method::target of several models, [sample, 2]: the lower bound and the upper.
  std::vector<double> noise_ceiling = {};
  /// With a target and a bootstrap, [sample, resampled, replicate, scored]: the mean rho with the
  /// target of each model outside it. What is resampled is the words; for a target of several
  /// models, then also those, and then both.
  std::vector<float> target_replicates = {};
  /// Where there are both of those, [sample, resampled, replicate]: the ceiling's lower bound, but
  /// that the pooled ranks are not ranked again.
  std::vector<float> ceiling_replicates = {};
};

/// What a study measured.
struct Method {
  std::vector<std::string> measures = {};  ///< Besides "spearman", as BucketResult names them.
  std::size_t neighbours = 0;              ///< Of "knn".
  std::size_t permutations = 0;            ///< Of "spearman_p".
  bool per_word = false;
  std::string control = {};  ///< Of "spearman_partial": a model's name, or else "frequency".
  std::vector<std::string> geometries = {};  ///< One per model, such as "cosine".
  /// One per model: "mean", "zscore" or "none". Empty if no model is centred.
  std::vector<std::string> centers = {};
  /// One per model: the buckets in which all its values are NaN. Empty if no model skips any.
  std::vector<std::vector<std::string>> skipped = {};
  std::size_t bootstrap = 0;  ///< The replicates of "spearman_se" and of the target.
  std::string target = {};    ///< The group or the model that the others are scored against.
  std::vector<std::size_t> target_models = {};  ///< Its positions in Result::models, ascending.
  /// One per model: whether it may lack words of the samples. Empty if none may. Otherwise
  /// "words_used" is among `measures`.
  std::vector<bool> partial = {};
};

/// What is known of a word's frequency and use.
struct WordFacts {
  std::optional<std::uint64_t> count;  ///< In the lexicon.
  std::optional<std::uint64_t> rank;   ///< As in Samples::median_rank.
  std::string pos;                     ///< Its most frequent Universal tag, or empty.
};

struct InputFile {
  std::string path;               ///< Empty for a model in memory.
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
  std::size_t shared_words = 0;     ///< How many words every model has, partial ones aside.
  std::vector<std::string> words;   ///< Each word that is in any sample, once.
  std::vector<BucketResult> buckets;
  Provenance provenance;
  Method method = {};
  std::vector<WordFacts> word_facts = {};  ///< With Method::per_word, one for each of `words`.
  /// Empty, or a warning that the models share few of their words, which names the smallest.
  std::string vocabulary_loss = {};
  /// One per model, which is empty for a model in no group. Empty if none is in any.
  std::vector<std::string> groups = {};
};

/// Reads what a study wrote: two or more models, and one or more buckets, each with samples. Throws
/// InputError if the file is damaged, is a shard, has a newer format, or is no result at all.
RSA_EXPORT Result read_result(const std::filesystem::path& file);

}  // namespace rsa
