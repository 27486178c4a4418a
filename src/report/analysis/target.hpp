#pragma once

// How well each model explains a target: subjects, raters, or one model. All is of Spearman's rho.

#include <cstddef>
#include <vector>

#include "report/analysis/analysis.hpp"

namespace rsa {

/// A model's rho, averaged over the target's models and the samples. Whatever is unknown is NaN:
/// all of it for a model that skips the bucket, and all but the mean where nothing varies.
struct TargetScore {
  std::size_t model = 0;  ///< Its position in Result::models.
  double mean = kUndefined;
  double se = kUndefined;
  Interval interval = {};         ///< Student's, at 95%.
  double p_zero = kUndefined;     ///< One-sided.
  double p_ceiling = kUndefined;  ///< Two-sided, against the ceiling's lower bound.
  double freedom = kUndefined;
};

/// The mean of `a` less that of `b`.
struct TargetDifference : ModelPair {
  double difference = kUndefined;
  double se = kUndefined;
  double p = kUndefined;      ///< Two-sided.
  double p_fdr = kUndefined;  ///< Benjamini and Hochberg's, over the bucket's pairs.
};

struct TargetAnalysis {
  const BucketResult* bucket = nullptr;
  Interval ceiling;  ///< NaN for a target of one model.
  /// What the errors generalise over. Words vary by the bootstrap, or else between samples.
  bool varies_words = false;
  bool varies_members = false;
  double freedom = kUndefined;          ///< Of the tests, unless a model is partial.
  std::vector<TargetScore> models;      ///< Those outside the target, in the list's order.
  std::vector<TargetDifference> pairs;  ///< Of every two of those, in the same order.

  const std::string& name() const { return bucket->samples.bucket; }
};

/// Those without a mean come last.
std::vector<TargetScore> best_first(const TargetAnalysis& bucket);

/// One for each bucket, or none if the result has no Method::target. They point into it.
std::vector<TargetAnalysis> analyse_target(const Result& result);

}  // namespace rsa
