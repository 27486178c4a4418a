#pragma once

// What a result holds for its Method::target.

#include <cstddef>
#include <vector>

#include "rsa/result.hpp"

namespace rsa {

/// Along the axis "resampled". A target of one model has only the first.
enum class Resampled { words, members, both };

/// The lengths of the axes.
struct TargetShape {
  std::size_t bounds = 0;
  std::size_t resampled = 0;
  std::size_t replicates = 0;
  std::size_t scored = 0;

  bool has_ceiling() const { return bounds > 0; }

  /// Calls visit(field of BucketResult, how many numbers a sample has in it). Frozen: journals
  /// store them in this order.
  template <class Visit>
  void for_each_field(Visit visit) const {
    visit(&BucketResult::noise_ceiling, bounds);
    visit(&BucketResult::target_replicates, resampled * replicates * scored);
    visit(&BucketResult::ceiling_replicates, has_ceiling() ? resampled * replicates : 0);
  }

  std::size_t sample_bytes() const;
};

/// All 0 without a target.
TargetShape target_shape(const Result& study);

/// The positions of the models outside the target, if there is one.
std::vector<std::size_t> scored_models(const Result& study);

}  // namespace rsa
