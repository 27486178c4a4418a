#include "kernels/warp.hpp"
#include "kernels/word_lines.hpp"

namespace rsa::kernels {
namespace {

// A block takes one line.
__global__ void pack_line(SampleRanks sample, LineBatch batch, std::uint32_t* __restrict__ keys,
                          std::uint32_t* __restrict__ origins) {
  const std::uint32_t line = batch.first + blockIdx.x;
  const auto models = static_cast<std::uint32_t>(sample.models);
  const auto others = static_cast<std::uint32_t>(sample.words - 1);
  const std::uint32_t word = line / models;
  const std::int32_t* const ranks = sample.of(line % models);
  for (std::uint32_t i = threadIdx.x; i < others; i += kThreads) {
    const std::int32_t rank = __ldg(ranks + cell_of(word, i + (i >= word), sample.words));
    keys[blockIdx.x * others + i] = blockIdx.x << batch.place_bits | sample.place_from_top(rank);
    origins[blockIdx.x * others + i] = i;
  }
}

// The first position from `begin` on, up to `end`, whose key does not satisfy `is_before`.
template <class IsBefore>
__device__ std::uint32_t boundary(const std::uint32_t* keys, std::uint32_t begin, std::uint32_t end,
                                  IsBefore is_before) {
  while (begin < end) {
    const std::uint32_t middle = (begin + end) / 2;
    if (is_before(keys[middle])) {
      begin = middle + 1;
    } else {
      end = middle;
    }
  }
  return begin;
}

// A block takes one line.
__global__ void rank_line(std::uint32_t others, std::uint32_t first_line,
                          const std::uint32_t* __restrict__ all_keys,
                          const std::uint32_t* __restrict__ origins, WordTables tables) {
  const std::size_t line = first_line + blockIdx.x;
  const std::uint32_t* const keys = all_keys + blockIdx.x * others;
  for (std::uint32_t i = threadIdx.x; i < others; i += kThreads) {
    const std::uint32_t other = origins[blockIdx.x * others + i];
    if (i < tables.neighbours) {
      atomicOr(tables.nearest + line * masks_per_line(others + 1) + other / 32, 1U << other % 32);
    }
    if (tables.ranks == nullptr) continue;
    const std::uint32_t key = keys[i];
    std::uint32_t begin = i;
    std::uint32_t end = i + 1;
    if (i > 0 && keys[i - 1] == key) {
      begin = boundary(keys, 0, i, [key](std::uint32_t found) { return found < key; });
    }
    if (end < others && keys[end] == key) {
      end = boundary(keys, end, others, [key](std::uint32_t found) { return found == key; });
    }
    tables.ranks[line * others + other] = static_cast<std::int16_t>(others - begin - end);
  }
}

__device__ float correlate(const std::int16_t* a, const std::int16_t* b, std::uint32_t count) {
  long long aa = 0;
  long long bb = 0;
  long long ab = 0;
  for (std::uint32_t i = threadIdx.x % kLanes; i < count; i += kLanes) {
    const int x = __ldg(a + i);
    const int y = __ldg(b + i);
    aa += x * x;
    bb += y * y;
    ab += x * y;
  }
  const double scale = sqrt(static_cast<double>(warp_sum(aa)) * static_cast<double>(warp_sum(bb)));
  return static_cast<float>(static_cast<double>(warp_sum(ab)) / scale);  // NaN for a constant line.
}

__device__ int count_common(const std::uint32_t* a, const std::uint32_t* b, std::uint32_t masks) {
  int common = 0;
  for (std::uint32_t i = threadIdx.x % kLanes; i < masks; i += kLanes) {
    common += __popc(__ldg(a + i) & __ldg(b + i));
  }
  return warp_sum(common);
}

// A block takes one word, whose lines stay in its cache, and its warps take turns with the pairs.
__global__ void compare_word(std::uint32_t models, std::uint32_t others, WordTables tables,
                             float* __restrict__ rho, unsigned long long* __restrict__ shared) {
  const std::size_t first_line = std::size_t{blockIdx.x} * models;
  const auto masks = static_cast<std::uint32_t>(masks_per_line(others + 1));
  for (std::uint32_t turn = threadIdx.x / kLanes; turn < models * models;
       turn += kThreads / kLanes) {
    const std::uint32_t a = turn / models;
    const std::uint32_t b = turn % models;
    if (tables.ranks != nullptr && a < b) {
      const float value = correlate(tables.ranks + (first_line + a) * others,
                                    tables.ranks + (first_line + b) * others, others);
      if (leads_warp()) rho[blockIdx.x * cell_count(models) + cell_of(a, b, models)] = value;
    }
    if (tables.nearest != nullptr && a <= b) {
      const int common = count_common(tables.nearest + (first_line + a) * masks,
                                      tables.nearest + (first_line + b) * masks, masks);
      if (leads_warp()) atomicAdd(shared + turn, static_cast<unsigned long long>(common));
    }
  }
}

}  // namespace

cudaError_t pack_lines(const SampleRanks& sample, const LineBatch& batch, std::uint32_t* keys,
                       std::uint32_t* origins, cudaStream_t stream) {
  pack_line<<<batch.count, kThreads, 0, stream>>>(sample, batch, keys, origins);
  return cudaGetLastError();
}

cudaError_t rank_lines(const SampleRanks& sample, const LineBatch& batch, const std::uint32_t* keys,
                       const std::uint32_t* origins, const WordTables& tables,
                       cudaStream_t stream) {
  rank_line<<<batch.count, kThreads, 0, stream>>>(sample.words - 1, batch.first, keys, origins,
                                                  tables);
  return cudaGetLastError();
}

cudaError_t compare_lines(const SampleRanks& sample, const WordTables& tables, float* rho,
                          unsigned long long* shared, cudaStream_t stream) {
  compare_word<<<sample.words, kThreads, 0, stream>>>(sample.models, sample.words - 1, tables, rho,
                                                      shared);
  return cudaGetLastError();
}

}  // namespace rsa::kernels
