#pragma once

// The sum of a matrix's singular values, from its bidiagonal form. Nothing is squared on the way to
// that, so each value is right to about an epsilon of the greatest.

#include <cstddef>
#include <cstdint>

#include "kernels/jobs.hpp"
#include "kernels/launch.hpp"

namespace rsa::kernels {

struct SingularSum {
  static constexpr std::uint32_t kBlockRows = 16;

  /// Of at least one row, and no more rows than columns. `memory.take<Type>(count)` gives an array.
  template <class Arena>
  SingularSum(std::uint32_t row_count, std::uint32_t column_count, Arena& memory)
      : rows(row_count),
        columns(column_count),
        cells(memory.template take<double>(std::size_t{rows} * columns)),
        squares(memory.template take<double>(2 * rows)),
        down(memory.template take<double>(rows)),
        taken(memory.template take<double>(columns)),
        across(memory.template take<double>(columns + 2)),
        parts(memory.template take<double>(divide_up(rows, kBlockRows) * columns)) {}

  std::uint32_t rows;
  std::uint32_t columns;
  double* cells;  ///< The caller fills these, which are then overwritten. The rest is scratch.

  double* squares;  ///< Of the bidiagonal form's numbers: (0, 0), (1, 0), (1, 1), (2, 1) ...
  double* down;     ///< The column that is being cleared.
  double* taken;    ///< Clearing it takes `down` times this from the matrix.
  double* across;   ///< A row's reflector, then its weight, and its product with `taken`.
  double* parts;    ///< For each block of rows, `down` times their columns.
};

/// The jobs' rows do not ascend. Writes a sum for each.
cudaError_t sum_singular_values(const Jobs<SingularSum>& jobs, double* sums, cudaStream_t stream);

}  // namespace rsa::kernels
