#pragma once

#include <cstdint>

#include "engine/cell_rule.hpp"
#include "kernels/launch.hpp"

namespace rsa::kernels {

/// The products of a sample's distinct rows. Only cells above the diagonal are read.
template <class T>
struct Products {
  const T* cells = nullptr;  ///< size x stride.
  std::uint32_t size = 0;
  std::uint32_t stride = 0;
  const T* terms = nullptr;
  CellRule rule;
};

/// For each cell of the RSM over `words` words, writes its cell_key() and its position.
cudaError_t pack_cells(const Products<float>& products, const std::uint32_t* row_of_word,
                       std::uint32_t words, std::uint32_t slot, std::uint32_t* keys,
                       std::uint32_t* origins, cudaStream_t stream);

/// For each pair of distinct rows i <= j, writes its value's ordered_bits() and i * size + j.
cudaError_t pack_row_pairs(const Products<double>& products, std::uint64_t* keys,
                           std::uint32_t* origins, cudaStream_t stream);

/// Gives each cell of the RSM the rank of its pair of rows, which is at i * size + j.
cudaError_t spread_ranks(const std::int32_t* pair_ranks, std::uint32_t size,
                         const std::uint32_t* row_of_word, std::uint32_t words, std::int32_t* ranks,
                         cudaStream_t stream);

}  // namespace rsa::kernels
