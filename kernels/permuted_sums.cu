#include <algorithm>
#include <limits>

#include "kernels/permuted_sums.hpp"
#include "kernels/warp.hpp"

namespace rsa::kernels {
namespace {

// A thread keeps the sums of this many models with this many permutations in registers.
constexpr int kModels = 8;
constexpr int kOrders = 4;

// A thread takes one column of `rows` rows. blockIdx.x names such a tile of the RSM, .y a group of
// permutations and .z a group of models.
__global__ void __launch_bounds__(kThreads)
    add_permuted_products(SampleRanks sample, std::uint32_t b, Permutations permutations,
                          std::uint32_t rows, SplitSum* __restrict__ sums) {
  const auto words = static_cast<std::uint32_t>(sample.words);
  const auto tiles_across = static_cast<std::uint32_t>(divide_up(words, kThreads));
  const std::uint32_t column = blockIdx.x % tiles_across * kThreads + threadIdx.x;
  const std::uint32_t first_row = blockIdx.x / tiles_across * rows;
  const std::uint32_t first_of_warp = column / kLanes * kLanes;
  if (first_of_warp >= words || first_of_warp + kLanes <= first_row) return;
  const std::uint32_t end_row = column < words ? min(first_row + rows, column) : 0;
  const std::uint32_t first_order = blockIdx.y * kOrders;
  const std::uint32_t first_a = blockIdx.z * kModels;

  const WordIndex* orders[kOrders];
  std::uint32_t permuted_column[kOrders];
#pragma unroll
  for (int p = 0; p < kOrders; ++p) {
    orders[p] = permutations.orders + min(first_order + p, permutations.count - 1) * words;
    permuted_column[p] = __ldg(orders[p] + min(column, words - 1));
  }

  long long sum[kModels][kOrders] = {};
  for (std::uint32_t row = first_row; row < end_row; ++row) {
    std::int32_t permuted[kOrders];
#pragma unroll
    for (int p = 0; p < kOrders; ++p) {
      permuted[p] =
          __ldg(sample.of(b) + cell_of(__ldg(orders[p] + row), permuted_column[p], words));
    }
    const std::size_t cell = cell_of(row, column, words);
#pragma unroll
    for (int m = 0; m < kModels; ++m) {
      if (first_a + m >= b) break;
      const long long rank = __ldg(sample.of(first_a + m) + cell);
#pragma unroll
      for (int p = 0; p < kOrders; ++p) sum[m][p] += rank * permuted[p];
    }
  }

#pragma unroll
  for (int m = 0; m < kModels; ++m) {
#pragma unroll
    for (int p = 0; p < kOrders; ++p) {
      if (first_a + m >= b || first_order + p >= permutations.count) continue;
      const auto high = static_cast<unsigned long long>(warp_sum(sum[m][p] >> 32));
      const auto low = static_cast<unsigned long long>(warp_sum(sum[m][p] & 0xFFFFFFFF));
      if (!leads_warp()) continue;
      SplitSum& total = sums[std::size_t{first_a + m} * permutations.count + first_order + p];
      atomicAdd(&total.high, high);
      atomicAdd(&total.low, low);
    }
  }
}

}  // namespace

cudaError_t sum_permuted_products(const SampleRanks& sample, std::uint32_t b,
                                  const Permutations& permutations, SplitSum* sums,
                                  cudaStream_t stream) {
  constexpr std::size_t kMostRows = 256;  // Enough to make the final additions a small share.
  const std::size_t fitting =
      std::numeric_limits<long long>::max() / (sample.cells() * sample.cells());
  const std::size_t rows = std::min(kMostRows, fitting);
  const dim3 blocks(divide_up(sample.words, kThreads) * divide_up(sample.words, rows),
                    divide_up(permutations.count, kOrders), divide_up(b, kModels));
  add_permuted_products<<<blocks, kThreads, 0, stream>>>(sample, b, permutations, rows, sums);
  return cudaGetLastError();
}

}  // namespace rsa::kernels
