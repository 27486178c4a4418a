#pragma once

#include <cstdint>

#include "kernels/launch.hpp"

namespace rsa::kernels {

/// Row r's numbers and their columns are at starts[r] up to starts[r + 1].
template <class T>
struct SparseRows {
  const std::uint64_t* starts = nullptr;
  const std::uint32_t* columns = nullptr;
  const T* values = nullptr;
  std::uint32_t size = 0;
  std::uint32_t dim = 0;
};

/// Writes all of `dense`, size x dim. T is float or double.
template <class T>
cudaError_t expand_rows(const SparseRows<T>& rows, T* dense, cudaStream_t stream);

}  // namespace rsa::kernels
