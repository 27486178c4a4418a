#include <thrust/binary_search.h>
#include <thrust/execution_policy.h>

#include "kernels/rank.hpp"
#include "kernels/warp.hpp"

namespace rsa::kernels {
namespace {

constexpr int kKeysPerThread = 4;
constexpr int kTile = kThreads * kKeysPerThread;

// The first position in [low, high) whose key fails `is_before`. A whole warp calls this and looks
// at 32 places a step, since each step waits for global memory.
template <class Key, class Test>
__device__ int warp_partition_point(const Key* keys, int low, int high, Test is_before) {
  while (low < high) {
    const int step = (high - low + kLanes - 1) / kLanes;
    const int at = low + static_cast<int>(threadIdx.x % kLanes) * step;
    const int passed = __popc(__ballot_sync(~0U, at < high && is_before(keys[at])));
    if (passed == 0) break;
    high = min(high, low + passed * step);
    low += (passed - 1) * step + 1;
  }
  return low;
}

// Calls found(origin, first, end) for each key of the block's tile, where [first, end) is the run
// of keys equal to it. Runs are found in shared memory. Only the two that may leave the tile are
// searched for outside, once each, so heavy ties cost no more than none.
template <class Key, class Found>
__device__ void find_runs(const Key* __restrict__ keys, const std::uint32_t* __restrict__ origins,
                          int count, Found found) {
  __shared__ Key tile[kTile];
  __shared__ int outer_first;
  __shared__ int outer_end;
  const int base = blockIdx.x * kTile;
  const int size = min(kTile, count - base);

  std::uint32_t origin[kKeysPerThread];
#pragma unroll
  for (int item = 0; item < kKeysPerThread; ++item) {
    const int i = item * kThreads + threadIdx.x;
    if (i >= size) break;
    tile[i] = keys[base + i];
    origin[item] = origins[base + i];
  }
  if (threadIdx.x < kLanes) {
    const Key key = keys[base];
    int first = base;
    if (first > 0 && keys[first - 1] == key) {
      first = warp_partition_point(keys, 0, first, [key](Key other) { return other < key; });
    }
    if (threadIdx.x == 0) outer_first = first;
  } else if (threadIdx.x < 2 * kLanes) {
    int end = base + size;
    const Key key = keys[end - 1];
    if (end < count && keys[end] == key) {
      end = warp_partition_point(keys, end, count, [key](Key other) { return other == key; });
    }
    if (threadIdx.x == kLanes) outer_end = end;
  }
  __syncthreads();

#pragma unroll
  for (int item = 0; item < kKeysPerThread; ++item) {
    const int i = item * kThreads + threadIdx.x;
    if (i >= size) break;
    const Key key = tile[i];
    int first = base + i;
    int end = first + 1;
    if (key == tile[0]) {
      first = outer_first;
    } else if (tile[i - 1] == key) {
      first = tile[i - 2] < key
                  ? first - 1
                  : base + (thrust::lower_bound(thrust::seq, tile, tile + i, key) - tile);
    }
    if (key == tile[size - 1]) {
      end = outer_end;
    } else if (tile[i + 1] == key) {
      end = tile[i + 2] > key
                ? end + 1
                : base + (thrust::upper_bound(thrust::seq, tile + i, tile + size, key) - tile);
    }
    found(origin[item], first, end);
  }
}

// One tile per blockIdx.x and one RSM per blockIdx.y. Each rank is written once.
__global__ void __launch_bounds__(kThreads) scatter_ranks(const __grid_constant__ SortedRsms rsms) {
  const std::size_t offset = std::size_t{blockIdx.y} * rsms.cells;
  std::int32_t* const ranks = rsms.slots[blockIdx.y].ranks;
  const int cells = rsms.cells;
  find_runs(rsms.keys + offset, rsms.origins + offset, cells,
            [=](std::uint32_t origin, int first, int end) { ranks[origin] = first + end - cells; });
}

__global__ void __launch_bounds__(kThreads)
    scatter_pair_ranks(SortedPairs pairs, std::int32_t* __restrict__ ranks) {
  find_runs(pairs.keys, pairs.origins, pairs.count, [=](std::uint32_t origin, int first, int end) {
    ranks[origin] = (first > 0 ? pairs.totals[first - 1] : 0) + pairs.totals[end - 1] - pairs.cells;
  });
}

// One thread per probe along x, and one RSM per blockIdx.y. The sums are whole, so their order
// does not matter.
__global__ void probe_crowding(const __grid_constant__ SortedRsms rsms) {
  constexpr long long kHopeless = 1 << 24;  // Fails any RSM, and keeps the squares' sum in range.
  const SortedRsms::Slot& slot = rsms.slots[blockIdx.y];
  const std::uint32_t* const begin = rsms.keys + std::size_t{blockIdx.y} * rsms.cells;
  const std::size_t probe = blockIdx.x * kThreads + threadIdx.x;
  const long long cells = rsms.cells;
  const long long at = (2 * probe + 1) * cells / (2 * kCrowdingProbes);
  const float value = cell_of_key(begin[at]);
  if (value == slot.exact) return;

  const std::uint32_t low = cell_key(value - slot.reach.at(value), blockIdx.y);
  const std::uint32_t high = cell_key(value + slot.reach.at(value), blockIdx.y);
  long long span = 1;  // Few cells are crowded, so look close by first.
  while ((at >= span && begin[at - span] >= low) ||
         (at + span < cells && begin[at + span] <= high)) {
    span *= 4;
  }
  const std::uint32_t* const first =
      thrust::lower_bound(thrust::seq, begin + max(at - span + 1, 0LL), begin + at, low);
  const std::uint32_t* const end =
      thrust::upper_bound(thrust::seq, begin + at + 1, begin + min(at + span, cells), high);
  const unsigned long long others = min(static_cast<long long>(end - first - 1), kHopeless);
  if (others == 0) return;
  atomicAdd(&slot.crowding->others, others);
  atomicAdd(&slot.crowding->squares, others * others);
}

}  // namespace

cudaError_t rank_cells(const SortedRsms& rsms, cudaStream_t stream) {
  scatter_ranks<<<dim3(divide_up(rsms.cells, kTile), rsms.count), kThreads, 0, stream>>>(rsms);
  return cudaGetLastError();
}

cudaError_t measure_crowding(const SortedRsms& rsms, cudaStream_t stream) {
  static_assert(kCrowdingProbes % kThreads == 0);
  probe_crowding<<<dim3(kCrowdingProbes / kThreads, rsms.count), kThreads, 0, stream>>>(rsms);
  return cudaGetLastError();
}

cudaError_t rank_row_pairs(const SortedPairs& pairs, std::int32_t* ranks, cudaStream_t stream) {
  scatter_pair_ranks<<<divide_up(pairs.count, kTile), kThreads, 0, stream>>>(pairs, ranks);
  return cudaGetLastError();
}

}  // namespace rsa::kernels
