#include "kernels/cell_key.hpp"
#include "kernels/pack.hpp"

// All three kernels give a block one row of the triangle, and its threads neighbouring cells.

namespace rsa::kernels {
namespace {

__global__ void pack_triangle(Products<float> products,
                              const std::uint32_t* __restrict__ row_of_word, std::uint32_t words,
                              std::uint32_t slot, std::uint32_t* __restrict__ keys,
                              std::uint32_t* __restrict__ origins) {
  const bool repeats = products.size < words;
  const std::uint32_t i = blockIdx.x;
  const std::uint32_t own = row_of_word[i];
  const auto first = static_cast<std::uint32_t>(first_cell(i, words));
  for (std::uint32_t j = i + 1 + threadIdx.x; j < words; j += kThreads) {
    const std::uint32_t cell = first + (j - i - 1);
    keys[cell] = cell_key(products.value(own, repeats ? row_of_word[j] : j), slot);
    origins[cell] = cell;
  }
}

__global__ void pack_triangle_with_diagonal(Products<double> products,
                                            std::uint64_t* __restrict__ keys,
                                            std::uint32_t* __restrict__ origins) {
  const std::uint32_t i = blockIdx.x;
  const std::size_t first = first_cell(i, products.size + 1);
  for (std::uint32_t j = i + threadIdx.x; j < products.size; j += kThreads) {
    keys[first + (j - i)] = ordered_bits(products.value(i, j));
    origins[first + (j - i)] = i * products.size + j;
  }
}

__global__ void spread_pair_ranks(const std::int32_t* __restrict__ pair_ranks, std::uint32_t size,
                                  const std::uint32_t* __restrict__ row_of_word,
                                  std::uint32_t words, std::int32_t* __restrict__ ranks) {
  const std::uint32_t i = blockIdx.x;
  const std::uint32_t own = row_of_word[i];
  const std::size_t first = first_cell(i, words);
  for (std::uint32_t j = i + 1 + threadIdx.x; j < words; j += kThreads) {
    const std::uint32_t other = row_of_word[j];
    ranks[first + (j - i - 1)] = pair_ranks[min(own, other) * size + max(own, other)];
  }
}

}  // namespace

cudaError_t pack_cells(const Products<float>& products, const std::uint32_t* row_of_word,
                       std::uint32_t words, std::uint32_t slot, std::uint32_t* keys,
                       std::uint32_t* origins, cudaStream_t stream) {
  pack_triangle<<<words - 1, kThreads, 0, stream>>>(products, row_of_word, words, slot, keys,
                                                    origins);
  return cudaGetLastError();
}

cudaError_t pack_row_pairs(const Products<double>& products, std::uint64_t* keys,
                           std::uint32_t* origins, cudaStream_t stream) {
  pack_triangle_with_diagonal<<<products.size, kThreads, 0, stream>>>(products, keys, origins);
  return cudaGetLastError();
}

cudaError_t spread_ranks(const std::int32_t* pair_ranks, std::uint32_t size,
                         const std::uint32_t* row_of_word, std::uint32_t words, std::int32_t* ranks,
                         cudaStream_t stream) {
  spread_pair_ranks<<<words - 1, kThreads, 0, stream>>>(pair_ranks, size, row_of_word, words,
                                                        ranks);
  return cudaGetLastError();
}

}  // namespace rsa::kernels
