#pragma once

// The bootstrap's weighted ranks (see compare/bootstrap.hpp). Replicates go in bands of eight,
// whose ranks of one cell fill a 32-byte sector, so that scattering them wastes no traffic.

#include <cstddef>
#include <cstdint>

#include "compare/resampling.hpp"
#include "compare/sample_ranks.hpp"
#include "kernels/launch.hpp"

namespace rsa::kernels {

inline constexpr std::uint32_t kBand = 8;
/// A thread takes this many cells in a row of an RSM's order.
inline constexpr std::uint32_t kStretch = 16;

/// Each RSM's cells in ascending order, and then weightless ones.
struct CellOrder {
  std::uint32_t* cells = nullptr;  ///< [model, stretch, kStretch]: both words, and where ties end.
  /// [model, stretch, 2]: where the ties of its first cell begin, and those of its last end.
  std::uint32_t* reach = nullptr;

  /// A multiple of four, of which the last is weightless.
  RSA_HOST_DEVICE static std::size_t stretches(std::size_t words) {
    return 4 * divide_up(divide_up(cell_count(words), kStretch) + 1, 4);
  }
};

/// Some bands of replicates.
struct WeightedRanks {
  const DrawCount* counts = nullptr;  ///< [band, word, kBand], with a further word of zeros.
  std::uint32_t* before = nullptr;    ///< [band, model, kBand, stretch]: the earlier ones' weight.
  std::uint16_t* weights = nullptr;   ///< [band, cell, kBand].
  std::int32_t* ranks = nullptr;      ///< [band, model, cell, kBand].
  std::uint32_t bands = 0;
};

/// Needs no sort, since a rank tells a cell's place. `scratch` has room for two numbers a rank.
cudaError_t order_by_rank(const SampleRanks& sample, const CellOrder& order, std::uint32_t* scratch,
                          cudaStream_t stream);

/// From `counts`, sets all the rest of `weighted`.
cudaError_t rank_by_weight(const SampleRanks& sample, const CellOrder& order,
                           const WeightedRanks& weighted, cudaStream_t stream);

}  // namespace rsa::kernels
