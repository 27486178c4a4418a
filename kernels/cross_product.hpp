#pragma once

// The products of some rows with others, for a whole pool's tiles and for analogies. Either way a
// product's bits depend on its two rows alone.

#include <cstddef>
#include <cstdint>

#include "kernels/launch.hpp"
#include "kernels/slices.hpp"
#include "space/cell_form.hpp"

namespace rsa::kernels {

template <class T>
struct DenseRows {
  const T* values;
  std::uint32_t size;
  std::uint32_t dim;
};

template <class T>
struct CrossProducts {
  T* cells;
  std::size_t stride;
  bool only_upper = false;  ///< Then those below the diagonal may be left out.
};

/// In floating point, with the bits that the CPU gives: in `passes` even parts, each summed in
/// column order with fused multiplications, and then added up. T is float or double.
template <class T>
cudaError_t multiply_in_order(const DenseRows<T>& rows, const DenseRows<T>& others,
                              std::uint32_t passes, const CrossProducts<T>& products,
                              cudaStream_t stream);

/// With gaussians_apart() for the product.
cudaError_t compare_gaussians(CellForm form, const DenseRows<double>& rows,
                              const DenseRows<double>& others,
                              const CrossProducts<double>& products, cudaStream_t stream);

/// Float rows, each rounded to within 2^-22.99 of its largest number.
struct SlicedRows {
  static constexpr std::size_t kMostColumns =
      std::size_t{Slices::kMostSteps} * Slices::kStepColumns;

  SlicedRows() = default;
  /// `memory.take<Type>(count)` gives an array.
  template <class Arena>
  SlicedRows(std::size_t most_rows, std::size_t columns, Arena& memory)
      : slices{memory.template take<std::byte>(Slices::bytes_for(most_rows, columns)),
               Slices::padded(most_rows)},
        units(memory.template take<float>(most_rows)) {}

  Slices slices;
  float* units = nullptr;  ///< What 1 stands for in each row.
  std::uint32_t size = 0;
  std::uint32_t dim = 0;
};

/// Fills `sliced`, which has room for the rows.
cudaError_t slice_rows(const DenseRows<float>& rows, SlicedRows& sliced, cudaStream_t stream);

/// On the tensor cores: the rounded rows' exact products, rounded once.
cudaError_t multiply_slices(const SlicedRows& rows, const SlicedRows& others,
                            const CrossProducts<float>& products, cudaStream_t stream);

}  // namespace rsa::kernels
