#include "kernels/cross_product.hpp"
#include "kernels/gaussian_patch.hpp"
#include "kernels/ordered_product.hpp"
#include "kernels/slice_product.hpp"
#include "kernels/slicer.hpp"

namespace rsa::kernels {
namespace {

using Tile = ProductTile;

template <class T>
__global__ void __launch_bounds__(kThreads, 2)
    gemm_in_order(DenseRows<T> rows, DenseRows<T> others, std::uint32_t passes,
                  CrossProducts<T> products) {
  if (products.only_upper && blockIdx.x < blockIdx.y) return;
  OrderedProduct<T>::write(rows, others, passes, products.cells, products.stride);
}

__global__ void __launch_bounds__(kThreads)
    compare_patch(CellForm form, DenseRows<double> rows, DenseRows<double> others,
                  CrossProducts<double> products) {
  if (products.only_upper && blockIdx.x < blockIdx.y) return;
  write_gaussian_patch(form, rows, others, products.cells, products.stride);
}

// A warp takes a row, or a row of padding.
__global__ void slice_row(DenseRows<float> rows, SlicedRows sliced) {
  const std::uint32_t row = warp_number();
  if (row >= rows.size) return write_zero_row(sliced.slices, row, Slices::steps_for(rows.dim));
  const float* const numbers = rows.values + std::size_t{row} * rows.dim;
  float largest = 0;
  for (std::uint32_t k = lane(); k < rows.dim; k += kLanes) {
    largest = fmaxf(largest, fabsf(numbers[k]));
  }
  Slicer slicer(across_warp(largest, Greatest{}), rows.dim);
  slicer.write(sliced.slices, row, rows.dim, [numbers](std::uint32_t k) { return numbers[k]; });
  if (leads_warp()) sliced.units[row] = static_cast<float>(slicer.unit());
}

__global__ void __launch_bounds__(Tile::kThreads)
    gemm_tile(SlicedRows rows, SlicedRows others, CrossProducts<float> products) {
  if (products.only_upper && Tile::left() + Tile::kColumns <= Tile::top()) return;
  const std::uint32_t top = Tile::patch_top();
  const bool wanted = top < rows.size && Tile::patch_left() < others.size;
  PatchSums<true> sums;
  sums.add(rows.slices, others.slices, 0, Slices::steps_for(rows.dim), wanted);
  if (!wanted) return;

  const float* const patch = sums.rounded([](std::uint32_t, std::uint32_t) { return 0; });
  const std::uint32_t column = Tile::patch_left() + lane();
  const float own_unit = others.units[min(column, others.size - 1)];
  const float row_units = rows.units[min(top + lane(), rows.size - 1)];
#pragma unroll 8
  for (std::uint32_t down = 0; down < kLanes; ++down) {
    const float units = __shfl_sync(kWholeWarp, row_units, down) * own_unit;
    if (top + down >= rows.size || column >= others.size) continue;
    products.cells[(top + down) * products.stride + column] =
        patch[down * sums.kPitch + lane()] * units;
  }
}

}  // namespace

template <class T>
cudaError_t multiply_in_order(const DenseRows<T>& rows, const DenseRows<T>& others,
                              std::uint32_t passes, const CrossProducts<T>& products,
                              cudaStream_t stream) {
  return Launcher(stream)
      .run(gemm_in_order<T>, OrderedProduct<T>::grid(rows.size, others.size), rows, others, passes,
           products)
      .status();
}

template cudaError_t multiply_in_order(const DenseRows<float>&, const DenseRows<float>&,
                                       std::uint32_t, const CrossProducts<float>&, cudaStream_t);
template cudaError_t multiply_in_order(const DenseRows<double>&, const DenseRows<double>&,
                                       std::uint32_t, const CrossProducts<double>&, cudaStream_t);

cudaError_t compare_gaussians(CellForm form, const DenseRows<double>& rows,
                              const DenseRows<double>& others,
                              const CrossProducts<double>& products, cudaStream_t stream) {
  const Launcher::Grid grid = OrderedProduct<double>::grid(rows.size, others.size);
  return Launcher(stream).run(compare_patch, grid, form, rows, others, products).status();
}

cudaError_t slice_rows(const DenseRows<float>& rows, SlicedRows& sliced, cudaStream_t stream) {
  sliced.size = rows.size;
  sliced.dim = rows.dim;
  return Launcher(stream)
      .run(slice_row, warp_for_each(Slices::padded(rows.size)), rows, sliced)
      .status();
}

cudaError_t multiply_slices(const SlicedRows& rows, const SlicedRows& others,
                            const CrossProducts<float>& products, cudaStream_t stream) {
  return Launcher(stream)
      .run(gemm_tile, Tile::grid(rows.size, others.size), rows, others, products)
      .status();
}

}  // namespace rsa::kernels
