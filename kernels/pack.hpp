#pragma once

#include <cstdint>

#include "kernels/launch.hpp"
#include "kernels/products.hpp"

namespace rsa::kernels {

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
