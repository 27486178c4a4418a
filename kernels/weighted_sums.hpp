#pragma once

#include <cstdint>

#include "kernels/rank_sums.hpp"
#include "kernels/weighted_ranks.hpp"

namespace rsa::kernels {

/// No replicate has more of either.
struct WeightBounds {
  std::uint64_t of_cell = 0;  ///< Below 2^16.
  std::uint64_t of_all = 0;   ///< Below 2^29.
};

/// Adds, for each pair of models a <= b, the sum over the cells of the weight times both ranks to
/// sums[replicate, a, b].
cudaError_t sum_weighted_products(const SampleRanks& sample, const WeightedRanks& weighted,
                                  WeightBounds most, SplitSum* sums, cudaStream_t stream);

}  // namespace rsa::kernels
