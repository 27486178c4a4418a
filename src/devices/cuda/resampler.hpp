#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "compare/engine.hpp"
#include "devices/cuda/cuda_owners.hpp"
#include "kernels/weighted_sums.hpp"

namespace rsa::gpu {

/// The card's share of the bootstrap: see compare/bootstrap.hpp.
class Resampler {
 public:
  /// It ranks as many bands of replicates together as have `most_per_launch` cells, or else one.
  Resampler(const StudyShape& study, DeviceArena& device, std::size_t most_per_launch = 1 << 22);

  /// The most replicates that sums() takes.
  static std::size_t at_once(const StudyShape& study);
  static std::size_t host_memory(const StudyShape& study);

  /// Puts the sample's cells in order, for any number of calls of sums().
  void begin(const SampleRanks& sample, cudaStream_t stream);

  /// As ResampledSums.
  std::vector<PairSums> sums(std::span<const DrawCount> counts, cudaStream_t stream);

 private:
  SampleRanks sample_;
  kernels::CellOrder order_;
  kernels::WeightedRanks room_;
  DrawCount* counts_;
  kernels::SplitSum* sums_;
};

}  // namespace rsa::gpu
