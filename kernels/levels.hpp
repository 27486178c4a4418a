#pragma once

#include <cstdint>

#include "kernels/launch.hpp"
#include "kernels/products.hpp"

namespace rsa::kernels {

/// Where one model's levels go. See engine/levels.hpp and LevelSums.
struct LevelRoom {
  std::int32_t* cells = nullptr;
  std::int64_t* rows = nullptr;
  double* diagonal = nullptr;
  unsigned long long* extremes = nullptr;  ///< Scratch for two numbers.
};

/// T is float or double.
template <class T>
cudaError_t write_levels(const Products<T>& products, const std::uint32_t* row_of_word,
                         std::uint32_t words, const LevelRoom& room, cudaStream_t stream);

}  // namespace rsa::kernels
