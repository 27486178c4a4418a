#include "kernels/block.hpp"
#include "kernels/weighted_ranks.hpp"

// The weight of each stretch, a running sum of those, and then each stretch's ranks. All numbers
// are whole, so the order in which tied cells happen to stand changes nothing.

namespace rsa::kernels {
namespace {

// An entry of CellOrder::cells.
constexpr int kWordBits = 15;
constexpr std::uint32_t kBeginsTies = 1U << 30;
constexpr std::uint32_t kEndsTies = 1U << 31;

__device__ std::uint32_t entry_of(std::uint32_t row, std::uint32_t column) {
  return row << kWordBits | column;
}
__device__ std::uint32_t row_in(std::uint32_t entry) { return entry % kBeginsTies >> kWordBits; }
__device__ std::uint32_t column_in(std::uint32_t entry) { return entry % (1U << kWordBits); }

// A thread takes half a band, so that two neighbours write a sector between them.
constexpr int kOwn = kBand / 2;
constexpr std::size_t kMostSharedBytes = 32 << 10;

RSA_HOST_DEVICE std::size_t shared_count_bytes(std::size_t words) {
  const std::size_t bytes = (words + 1) * kBand;
  return bytes <= kMostSharedBytes ? bytes : 0;
}

// Of the replicate in that byte of two words' counts.
__device__ std::uint32_t weight_in(std::uint32_t of_row, std::uint32_t of_column, int byte) {
  return __dp4a(of_row & 0xFFU << 8 * byte, of_column, 0U);
}

// A thread for each cell (x) of each model (y) draws its turn among those that it ties with.
__global__ void count_ties(SampleRanks sample, std::uint32_t* __restrict__ ties,
                           std::uint32_t* __restrict__ turns) {
  const std::size_t cell = blockIdx.x * kThreads + threadIdx.x;
  if (cell >= sample.cells()) return;
  const std::size_t first = blockIdx.y * sample.cells();
  const std::uint32_t place = sample.place_from_top(sample.of(blockIdx.y)[cell]);
  turns[first + cell] = atomicAdd(&ties[first + place], 1);
}

// A block for each row (x) of each model (y). That of the last row, which has no cell, pads.
__global__ void place_cells(SampleRanks sample, const std::uint32_t* __restrict__ ties,
                            const std::uint32_t* __restrict__ turns, CellOrder order) {
  const auto words = static_cast<std::uint32_t>(sample.words);
  const auto cells = static_cast<std::uint32_t>(sample.cells());
  const std::size_t stretches = CellOrder::stretches(words);
  std::uint32_t* const entries = order.cells + blockIdx.y * stretches * kStretch;
  std::uint32_t* const reach = order.reach + blockIdx.y * stretches * 2;
  const std::uint32_t row = blockIdx.x;
  if (row + 1 == words && cells + threadIdx.x < stretches * kStretch) {
    entries[cells + threadIdx.x] = entry_of(words, words) | kBeginsTies | kEndsTies;
  }
  for (std::uint32_t column = row + 1 + threadIdx.x; column < words; column += kThreads) {
    const std::size_t cell = cell_of(row, column, words);
    const std::int32_t rank = sample.of(blockIdx.y)[cell];
    const std::uint32_t tied = ties[blockIdx.y * sample.cells() + sample.place_from_top(rank)];
    const std::uint32_t turn = turns[blockIdx.y * sample.cells() + cell];
    const std::uint32_t first = (cells + rank - tied) / 2;
    const std::uint32_t at = first + turn;
    entries[at] =
        entry_of(row, column) | (turn == 0 ? kBeginsTies : 0) | (turn + 1 == tied ? kEndsTies : 0);
    if (at % kStretch == 0) reach[at / kStretch * 2] = first;
    if (at % kStretch == kStretch - 1) reach[at / kStretch * 2 + 1] = first + tied;
  }
}

// A block for each row (x) of each band (y).
__global__ void weigh_cells(std::uint32_t words, WeightedRanks weighted) {
  const auto* const counts =
      reinterpret_cast<const std::uint32_t*>(weighted.counts) + blockIdx.y * (words + 1) * 2;
  auto* const weights =
      reinterpret_cast<uint2*>(weighted.weights) + blockIdx.y * cell_count(words) * 2;
  const std::uint32_t half = threadIdx.x % 2;
  const std::uint32_t row = blockIdx.x;
  const std::uint32_t a = counts[2 * row + half];
  for (std::uint32_t column = row + 1 + threadIdx.x / 2; column < words; column += kThreads / 2) {
    const std::uint32_t b = counts[2 * column + half];
    weights[2 * cell_of(row, column, words) + half] = {
        weight_in(a, b, 0) | weight_in(a, b, 1) << 16, weight_in(a, b, 2) | weight_in(a, b, 3)
                                                                                << 16};
  }
}

// A thread's view, in a grid of two threads for each stretch (x) of each model (y) and band (z).
// The whole block makes it, with shared_count_bytes() of shared memory.
struct HalfBand {
  __device__ HalfBand(std::uint32_t words, const CellOrder& order, const WeightedRanks& weighted)
      : stretches(CellOrder::stretches(words)),
        stretch((blockIdx.x * kThreads + threadIdx.x) / 2),
        half(threadIdx.x % 2),
        rsm(std::size_t{blockIdx.z} * gridDim.y + blockIdx.y),
        entries(order.cells + std::size_t{blockIdx.y} * stretches * kStretch),
        before(weighted.before + (rsm * kBand + half * kOwn) * stretches),
        counts(reinterpret_cast<const std::uint32_t*>(weighted.counts) +
               blockIdx.z * (words + 1) * 2) {
    // They are read at random, which shared memory does several times faster than the cache.
    extern __shared__ std::uint32_t shared_counts[];
    if (shared_count_bytes(words) == 0) return;
    for (std::uint32_t i = threadIdx.x; i < (words + 1) * 2; i += kThreads) {
      shared_counts[i] = counts[i];
    }
    __syncthreads();
    counts = shared_counts;
  }

  __device__ void load_stretch(std::uint32_t (&own)[kStretch]) const {
#pragma unroll
    for (std::uint32_t i = 0; i < kStretch; i += 4) {
      const uint4 four = __ldg(reinterpret_cast<const uint4*>(entries + stretch * kStretch + i));
      own[i] = four.x;
      own[i + 1] = four.y;
      own[i + 2] = four.z;
      own[i + 3] = four.w;
    }
  }

  __device__ void add_weights(std::uint32_t entry, std::uint32_t (&sums)[kOwn]) const {
    const std::uint32_t of_row = counts[2 * row_in(entry) + half];
    const std::uint32_t of_column = counts[2 * column_in(entry) + half];
#pragma unroll
    for (int r = 0; r < kOwn; ++r) sums[r] += weight_in(of_row, of_column, r);
  }

  // Once `before` is summed up: the weight of the first `cells` in the order.
  __device__ void weigh_first(std::uint32_t cells, std::uint32_t (&sums)[kOwn]) const {
#pragma unroll
    for (int r = 0; r < kOwn; ++r) sums[r] = __ldg(before + r * stretches + cells / kStretch);
    for (std::uint32_t at = cells / kStretch * kStretch; at < cells; ++at) {
      add_weights(__ldg(entries + at), sums);
    }
  }

  std::uint32_t stretches;
  std::uint32_t stretch;
  std::uint32_t half;
  std::size_t rsm;
  const std::uint32_t* entries;
  std::uint32_t* before;
  const std::uint32_t* counts;
};

__global__ void __launch_bounds__(kThreads)
    weigh_stretches(std::uint32_t words, CellOrder order, WeightedRanks weighted) {
  const HalfBand own(words, order, weighted);
  if (own.stretch >= own.stretches) return;
  std::uint32_t entries[kStretch];
  own.load_stretch(entries);
  std::uint32_t sums[kOwn] = {};
#pragma unroll
  for (const std::uint32_t entry : entries) own.add_weights(entry, sums);
#pragma unroll
  for (int r = 0; r < kOwn; ++r) own.before[r * own.stretches + own.stretch] = sums[r];
}

// A block replaces each number of one line of `fours` x 4 by the sum of the earlier ones.
__global__ void __launch_bounds__(kThreads) sum_up_stretches(uint4* lines, std::uint32_t fours) {
  __shared__ std::uint32_t carried;
  uint4* const line = lines + std::size_t{blockIdx.x} * fours;
  uint4 next = threadIdx.x < fours ? line[threadIdx.x] : uint4{};
  std::uint32_t earlier = 0;
  for (std::uint32_t at = threadIdx.x; at - threadIdx.x < fours; at += kThreads) {
    const uint4 own = next;
    next = at + kThreads < fours ? line[at + kThreads] : uint4{};
    const std::uint32_t total = own.x + own.y + own.z + own.w;
    const std::uint32_t first = earlier + sum_before<kThreads>(total);
    if (at < fours) line[at] = {first, first + own.x, first + own.x + own.y, first + total - own.w};
    if (threadIdx.x == kThreads - 1) carried = first + total;
    __syncthreads();
    earlier = carried;
  }
}

__global__ void __launch_bounds__(kThreads, 2)
    scatter_weighted_ranks(std::uint32_t words, CellOrder order, WeightedRanks weighted) {
  const HalfBand own(words, order, weighted);
  const auto cells = static_cast<std::uint32_t>(cell_count(words));
  const std::uint32_t first = own.stretch * kStretch;
  if (first >= cells) return;
  std::uint32_t entries[kStretch];
  own.load_stretch(entries);
  const std::uint32_t* const reach =
      order.reach + (blockIdx.y * std::size_t{own.stretches} + own.stretch) * 2;

  // For each cell, the weight of those that rank lower. Its ties may begin in an earlier stretch.
  std::uint32_t lower[kStretch][kOwn];
  std::uint32_t so_far[kOwn];
  own.weigh_first(first, so_far);
  if ((entries[0] & kBeginsTies) == 0) own.weigh_first(reach[0], lower[0]);
#pragma unroll
  for (int i = 0; i < static_cast<int>(kStretch); ++i) {
#pragma unroll
    for (int r = 0; r < kOwn; ++r) {
      lower[i][r] = (entries[i] & kBeginsTies) != 0 ? so_far[r] : lower[max(i - 1, 0)][r];
    }
    own.add_weights(entries[i], so_far);
  }

  // On the way back, `so_far` is the weight of those that rank no higher.
  if ((entries[kStretch - 1] & kEndsTies) == 0) own.weigh_first(reach[1], so_far);
  std::uint32_t all[kOwn];
  own.weigh_first((own.stretches - 1) * kStretch, all);
  auto* const ranks = reinterpret_cast<uint4*>(weighted.ranks) + own.rsm * cells * 2 + own.half;
#pragma unroll
  for (int i = kStretch - 1; i >= 0; --i) {
    std::uint32_t rank[kOwn];
#pragma unroll
    for (int r = 0; r < kOwn; ++r) {
      rank[r] = lower[i][r] - (all[r] - so_far[r]);
      if ((entries[i] & kBeginsTies) != 0) so_far[r] = lower[i][r];
    }
    if (first + i >= cells) continue;
    // As first_cell(), in the 32 bits that suffice.
    const std::uint32_t row = row_in(entries[i]);
    const std::uint32_t cell = row * (2 * words - row - 3) / 2 + column_in(entries[i]) - 1;
    ranks[2 * cell] = {rank[0], rank[1], rank[2], rank[3]};
  }
}

}  // namespace

cudaError_t order_by_rank(const SampleRanks& sample, const CellOrder& order, std::uint32_t* scratch,
                          cudaStream_t stream) {
  static_assert(5 * kStretch <= kThreads, "one block pads the order");
  const std::size_t all = sample.models * sample.cells();
  const cudaError_t status = cudaMemsetAsync(scratch, 0, all * sizeof *scratch, stream);
  if (status != cudaSuccess) return status;
  return Launcher(stream)
      .run(count_ties, thread_for_each(sample.cells(), sample.models), sample, scratch,
           scratch + all)
      .run(place_cells, {dim3(sample.words, sample.models)}, sample, scratch, scratch + all, order)
      .status();
}

cudaError_t rank_by_weight(const SampleRanks& sample, const CellOrder& order,
                           const WeightedRanks& weighted, cudaStream_t stream) {
  const auto words = static_cast<std::uint32_t>(sample.words);
  const auto stretches = static_cast<std::uint32_t>(CellOrder::stretches(words));
  // Blocks run model by model, so the sectors that they scatter meet in the level-2 cache.
  const Launcher::Grid halves{
      dim3(divide_up(2 * stretches, kThreads), sample.models, weighted.bands), kThreads,
      shared_count_bytes(words)};
  return Launcher(stream)
      .run(weigh_cells, {dim3(words - 1, weighted.bands)}, words, weighted)
      .run(weigh_stretches, halves, words, order, weighted)
      .run(sum_up_stretches, {dim3(weighted.bands * sample.models * kBand)},
           reinterpret_cast<uint4*>(weighted.before), stretches / 4)
      .run(scatter_weighted_ranks, halves, words, order, weighted)
      .status();
}

}  // namespace rsa::kernels
