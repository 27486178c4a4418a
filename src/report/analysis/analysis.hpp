#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/statistics.hpp"
#include "compare/measures/table.hpp"
#include "formats/results/bucket_values.hpp"
#include "report/analysis/inference.hpp"
#include "rsa/result.hpp"

namespace rsa {

/// Two models, as positions in Result::models.
struct ModelPair {
  std::size_t a = 0;
  std::size_t b = 0;
};

/// How far values of Spearman's rho can be trusted, where the result says.
struct Qualifiers {
  std::optional<TestSummary> mantel;
  std::optional<double> bound;  ///< No value is further than this from the exact one.
};

/// One pair's values over a bucket's samples.
struct PairAgreement : ModelPair, Summary, Qualifiers {
  /// Student's, at 95%, cut to the values that the measure can take. Of one sample, it is from
  /// `se`.
  Interval interval;
  std::optional<double> se = {};  ///< Of the mean of Spearman's rho, from the bootstrap.
};

/// One measure on one bucket.
struct Agreement : Qualifiers {
  const BucketResult* bucket = nullptr;
  std::vector<PairAgreement> pairs;  ///< (0, 1), (0, 2) ... (1, 2) ...
  Summary over_pairs;                ///< Of the pairs' means.
  std::size_t undefined = 0;         ///< The [sample, pair] cells that are NaN, and left out.

  const std::string& name() const { return bucket->samples.bucket; }
  /// The pairs that have a mean, the closest first.
  std::vector<PairAgreement> ranked() const;
  /// Those pairs' means, in the same order.
  std::vector<double> means() const;
};

/// A test of the pairs' means in bucket `a` less those in bucket `b`.
struct BucketComparison {
  std::string a;
  std::string b;
  double mean_difference = 0;  ///< Over the pairs that have a mean in both.
  SignedRankTest test;
  double p_holm = 0;  ///< Corrected for all the comparisons of its measure.
};

struct MeasureAnalysis {
  Measure measure;
  std::string title;  ///< The measure's, with its setting if it has one.
  std::vector<Agreement> buckets;
  std::vector<BucketComparison> comparisons;  ///< Of every two buckets.
};

/// One for each measure that `result` holds. They point into it.
std::vector<MeasureAnalysis> analyse(const Result& result);

/// Those that the values of a --measure name, which may be "all". Throws InputError if the result
/// lacks one.
std::vector<MeasureAnalysis> choose_analyses(const std::vector<MeasureAnalysis>& held,
                                             std::span<const std::string> lists);

/// The values that `pair` has in a [sample, model, model], NaN included.
std::vector<double> series_of(ModelPair pair, const std::vector<double>& values,
                              std::size_t models);

/// Over the samples: their size, unless one of the two is partial.
double mean_words_used(const BucketResult& bucket, ModelPair pair, std::size_t models);

/// What a reader of the numbers must be told, a sentence each: overlapping samples and NaN cells.
std::vector<std::string> cautions(const MeasureAnalysis& analysis);

/// Those of several measures, each once, of too few permutations, and of a lost vocabulary.
std::vector<std::string> cautions(const Result& result, std::span<const MeasureAnalysis> analyses);

/// True if some word is in two of the samples.
bool samples_overlap(const Samples& samples);

}  // namespace rsa
