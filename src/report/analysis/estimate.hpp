#pragma once

#include <span>

#include "report/analysis/analysis.hpp"

namespace rsa {

struct Estimate {
  double mean = kUndefined;
  Interval interval = {};  ///< At 95%. NaN if there is none.
};

/// The mean of those pairs' means, less any NaN. Pairs that share a model are not independent, so
/// the interval is Student's over the samples, each of which gives one mean of all the pairs.
Estimate mean_of_pairs(const Measure& measure, const BucketResult& bucket,
                       std::span<const PairAgreement> pairs);

}  // namespace rsa
