#pragma once

#include <cstddef>

#include "math/strips.hpp"

namespace rsa::cpu {

/// Turns `count` rows, and the zero rows that make them whole strips, into as many aligned numbers
/// of Tile::panels.
void pack_panels(const float* rows, std::size_t count, std::size_t dim, float* panels);
void pack_panels(const double* rows, std::size_t count, std::size_t dim, double* panels);

/// One tile of the product of a matrix with another's transpose. The caller walks the tiles, from
/// any thread, and reads each while it is in cache: kStripRows rows by some hundreds of others is a
/// good size. Each cell is summed in column order, so its bits do not depend on where it lies.
template <class T>
struct Tile {
  std::size_t dim = 0;
  const T* rows = nullptr;  ///< row_count x dim, then zero rows up to a multiple of kStripRows.
  std::size_t row_count = 0;
  const T* panels = nullptr;  ///< Of the other matrix, from the start of a strip on.
  std::size_t other_count = 0;
  T* cells = nullptr;        ///< Aligned, with room for both counts rounded up to whole strips.
  std::size_t stride = 0;    ///< Between rows of cells: a multiple of 16.
  bool on_diagonal = false;  ///< The cells below the tile's diagonal are not needed.
  std::size_t passes = column_passes(dim);
};

/// Fills the tile's cells, and may write to their padding.
void multiply_across(const Tile<float>& tile);
void multiply_across(const Tile<double>& tile);

/// The instruction set that the engine runs on this processor, such as "AVX2". Frozen: results
/// and journals store it.
const char* simd_target();

}  // namespace rsa::cpu
