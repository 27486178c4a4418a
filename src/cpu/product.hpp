#pragma once

#include <cstddef>

namespace rsa::cpu {

/// A multiple of the SIMD tile's height and width on every processor.
inline constexpr std::size_t kStripRows = 96;

/// The product of a matrix with its own transpose, made a strip of kStripRows rows at a time.
/// Each cell is summed in column order, so its bits do not depend on where it lies.
template <class T>
struct Product {
  std::size_t size = 0;  ///< Rows, padded with zero rows to a multiple of kStripRows.
  std::size_t dim = 0;
  T* rows = nullptr;    ///< size x dim.
  T* panels = nullptr;  ///< size x dim, aligned: the rows as the SIMD loop wants them.
  T* cells = nullptr;   ///< size x size, aligned. Cells below the diagonal are left undefined.
};

/// Fills the strip's share of `panels`. All strips are packed before any is multiplied.
void pack_strip(const Product<float>& product, std::size_t strip);
void pack_strip(const Product<double>& product, std::size_t strip);

/// Fills the strip's rows of `cells`, for columns below `used_rows`.
void multiply_strip(const Product<float>& product, std::size_t strip, std::size_t used_rows);
void multiply_strip(const Product<double>& product, std::size_t strip, std::size_t used_rows);

/// The instruction set that the engine runs on this processor, such as "AVX2".
const char* simd_target();

}  // namespace rsa::cpu
