#include <algorithm>

#include "kernels/tensor_core.hpp"
#include "kernels/warp.hpp"
#include "kernels/weighted_sums.hpp"

// The tensor cores multiply the digits of weight x rank in one model with those of the rank in
// another, 32 cells a step. A block reads whole sectors, and deals a replicate to each warp.

namespace rsa::kernels {
namespace {

constexpr std::uint32_t kModels = 16;               // On each side of a tile.
constexpr std::uint32_t kMostBlockCells = 1 << 14;  // Keeps the digits' sums within 32 bits.
constexpr std::uint32_t kMostInFourDigits = 0x7F7F7F7F;
static_assert(kBand == kWarpsPerBlock);

// For each replicate, the digits of four cells each, in the order in which add_byte_products()
// takes its rows. One more keeps two replicates that are written together in different banks.
using StepDigits = uint4[kBand][4 * kLanes + 1];

// Its four lowest digits or, as a number, what is left beyond those.
template <bool kBeyond>
__device__ std::int32_t product_of(std::int32_t rank, std::uint32_t weight) {
  if (!kBeyond) return static_cast<std::int32_t>(static_cast<std::uint32_t>(rank) * weight);
  return static_cast<std::int32_t>((rank * static_cast<long long>(weight) + 0x80808080LL) >> 32);
}

// What a thread brings to a step: four cells of one model, in half a band.
struct Share {
  std::int32_t ranks[4][4] = {};  // [cell, replicate]

  // Every eighth cell from `first` on, of the `left` that there are. The rest are 0.
  __device__ void load(const int4* first, int left) {
#pragma unroll
    for (int i = 0; i < 4; ++i) {
      const int4 four = 8 * i < left ? __ldg(first + 16 * i) : int4{};
      ranks[i][0] = four.x;
      ranks[i][1] = four.y;
      ranks[i][2] = four.z;
      ranks[i][3] = four.w;
    }
  }

  template <bool kBeyond>
  __device__ void weigh(const uint2* first, int left) {
#pragma unroll
    for (int i = 0; i < 4; ++i) {
      const uint2 four = 8 * i < left ? __ldg(first + 16 * i) : uint2{};
#pragma unroll
      for (int r = 0; r < 4; ++r) {
        const std::uint32_t weight = (r < 2 ? four.x : four.y) >> 16 * (r % 2) & 0xFFFF;
        ranks[i][r] = product_of<kBeyond>(ranks[i][r], weight);
      }
    }
  }

  __device__ void deal(StepDigits& to) const {
    const std::uint32_t place =
        threadIdx.x / 8 % 2 * 64 + threadIdx.x / 16 * 4 + threadIdx.x / 2 % 4;
#pragma unroll
    for (int r = 0; r < 4; ++r) {
      to[threadIdx.x % 2 * 4 + r][place] =
          digit_slices({ranks[0][r], ranks[1][r], ranks[2][r], ranks[3][r]});
    }
  }
};

__device__ void take_digits(const StepDigits& from, std::uint32_t (&digits)[4][4]) {
#pragma unroll
  for (int i = 0; i < 4; ++i) {
    const uint4 slices = from[threadIdx.x / kLanes][i * kLanes + lane()];
    digits[0][i] = slices.x;
    digits[1][i] = slices.y;
    digits[2][i] = slices.z;
    digits[3][i] = slices.w;
  }
}

// A block takes a tile of models against one no earlier (blockIdx.x) over `block_cells` cells
// (blockIdx.y) of a band (blockIdx.z). A rank has kDigits digits.
template <int kDigits, bool kBeyond>
__global__ void __launch_bounds__(kThreads, 2)
    add_weighted_products(WeightedRanks weighted, std::uint32_t models, std::uint32_t cells,
                          std::uint32_t block_cells, SplitSum* __restrict__ totals) {
  constexpr int kPowers = kDigits + 3;
  __shared__ StepDigits of_a;
  __shared__ StepDigits of_b;

  std::uint32_t tile_a = blockIdx.x;
  std::uint32_t tile_b = 0;
  while (tile_a > tile_b) tile_a -= ++tile_b;
  // The last model fills its tile, and those sums are dropped.
  const auto line_in = [&](std::uint32_t tile) {
    const std::uint32_t model = min(tile * kModels + threadIdx.x / 16, models - 1);
    return reinterpret_cast<const int4*>(weighted.ranks) +
           (std::size_t{blockIdx.z} * models + model) * cells * 2 + threadIdx.x % 2;
  };
  const int4* const line_a = line_in(tile_a);
  const int4* const line_b = line_in(tile_b);
  const uint2* const weights = reinterpret_cast<const uint2*>(weighted.weights) +
                               std::size_t{blockIdx.z} * cells * 2 + threadIdx.x % 2;

  std::int32_t sums[kPowers][2][4] = {};
  const std::uint32_t end = min((blockIdx.y + 1) * block_cells, cells);
  for (std::uint32_t step = blockIdx.y * block_cells; step < end; step += kLanes) {
    const std::uint32_t cell = step + threadIdx.x / 2 % 8;
    const int left = static_cast<int>(cells) - static_cast<int>(cell);
    Share plain;
    plain.load(line_b + 2 * cell, left);
    Share heavy = plain;
    if (tile_a != tile_b) heavy.load(line_a + 2 * cell, left);
    heavy.weigh<kBeyond>(weights + 2 * cell, left);
    __syncthreads();  // The last step may still be read.
    heavy.deal(of_a);
    plain.deal(of_b);
    __syncthreads();

    std::uint32_t a[4][4];
    std::uint32_t b[4][4];
    take_digits(of_a, a);
    take_digits(of_b, b);
#pragma unroll
    for (int i = 0; i < 2 * 4 * kDigits; ++i) {
      const int half = i % 2;
      const int in_a = i / 2 % 4;
      const int in_b = i / 8;
      add_byte_products(sums[in_a + in_b][half], a[in_a], b[in_b][half], b[in_b][half + 2]);
    }
  }

  const std::size_t replicate = blockIdx.z * kBand + threadIdx.x / kLanes;
#pragma unroll
  for (int held = 0; held < 8; ++held) {
    const std::uint32_t a = tile_a * kModels + lane() / 4 + held % 4 / 2 * 8;
    const std::uint32_t b = tile_b * kModels + held / 4 * 8 + lane() % 4 * 2 + held % 2;
    if (a > b || b >= models) continue;
    long long low = 0;
    long long high = 0;
#pragma unroll
    for (int power = 0; power < kPowers; ++power) {
      (power < 4 ? low : high) += sums[power][held / 4][held % 4] * (1LL << 8 * (power % 4));
    }
    SplitSum& total = totals[(replicate * models + a) * models + b];
    if (kBeyond) {
      atomicAdd(&total.high, (static_cast<unsigned long long>(high) << 32) + low);
    } else {
      atomicAdd(&total.high, static_cast<unsigned long long>(high + (low >> 32)));
      atomicAdd(&total.low, static_cast<unsigned long long>(low & 0xFFFFFFFF));
    }
  }
}

}  // namespace

cudaError_t sum_weighted_products(const SampleRanks& sample, const WeightedRanks& weighted,
                                  WeightBounds most, SplitSum* sums, cudaStream_t stream) {
  constexpr std::size_t kBlocksWanted = 1024;  // Fills a large card; more only add atomics.
  constexpr std::size_t kFewestSteps = 32;
  const auto models = static_cast<std::uint32_t>(sample.models);
  const auto cells = static_cast<std::uint32_t>(sample.cells());
  const std::size_t tiles = cell_count(divide_up(models, kModels) + 1);
  const std::size_t steps = divide_up(cells * tiles * weighted.bands, kBlocksWanted * kLanes);
  const auto block_cells = static_cast<std::uint32_t>(
      std::clamp<std::size_t>(steps, kFewestSteps, kMostBlockCells / kLanes) * kLanes);
  const Launcher::Grid grid{dim3(tiles, divide_up(cells, block_cells), weighted.bands)};
  Launcher launcher(stream);
  launcher.run(most.of_all <= kMostInThreeDigits ? add_weighted_products<3, false>
                                                 : add_weighted_products<4, false>,
               grid, weighted, models, cells, block_cells, sums);
  // From about 8,000 words on.
  if (most.of_cell * most.of_all > kMostInFourDigits) {
    launcher.run(add_weighted_products<4, true>, grid, weighted, models, cells, block_cells, sums);
  }
  return launcher.status();
}

}  // namespace rsa::kernels
