#pragma once

// For kernels alone.

#include "kernels/ordered_product.hpp"
#include "space/gaussian_pair.hpp"

namespace rsa::kernels {

/// As OrderedProduct<double>::write(), with gaussians_apart() for the product. A warp takes 4 rows
/// with 8 others at a time, so that it reads few lines.
__device__ __noinline__ inline void write_gaussian_patch(CellForm form, DenseRows<double> rows,
                                                         DenseRows<double> others, double* cells,
                                                         std::size_t stride) {
  constexpr std::uint32_t kPatch = OrderedProduct<double>::kPatch;
  constexpr std::uint32_t kOthers = 8;
  for (std::uint32_t cell = threadIdx.x; cell < kPatch * kPatch; cell += kThreads) {
    const std::size_t row = blockIdx.y * kPatch + cell / kOthers % kPatch;
    const std::size_t other =
        blockIdx.x * kPatch + cell / (kOthers * kPatch) * kOthers + cell % kOthers;
    if (row >= rows.size || other >= others.size) continue;
    cells[row * stride + other] = gaussians_apart(form, rows.values + row * rows.dim,
                                                  others.values + other * rows.dim, rows.dim);
  }
}

}  // namespace rsa::kernels
