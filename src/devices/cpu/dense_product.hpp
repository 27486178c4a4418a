#pragma once

// Products of whole matrices, from the tiles of product.hpp. T is float or double.

#include <algorithm>
#include <cstddef>

#include "base/buffer.hpp"
#include "math/dense_rows.hpp"

namespace rsa::cpu {

inline constexpr std::size_t kSquareCells = kStripRows * kStripRows;

/// Whether to multiply rows of that length in float32, for a sample of that many words. Each cell
/// then takes at most 128 roundings. Small samples gain too little.
constexpr bool float32_pays(std::size_t words, std::size_t length) {
  return words >= 256 && length <= 4096;
}

/// A view of rows that zero rows follow, up to whole strips.
template <class T>
struct PaddedRows {
  const T* numbers = nullptr;
  std::size_t count = 0;
  std::size_t length = 0;

  /// The strip from that row on.
  PaddedRows strip(std::size_t first) const {
    return {numbers + first * length, std::min(kStripRows, count - first), length};
  }
};

inline PaddedRows<double> padded(const DenseRows& rows) {
  return {rows[0].data(), rows.count(), rows.length()};
}

/// Copies so many rows from the start to `room`, and pads them there.
template <class T>
PaddedRows<T> copy_rows(const DenseRows& rows, std::size_t count, T* room) {
  T* const end = std::copy_n(rows[0].data(), count * rows.length(), room);
  std::fill(end, room + in_whole_strips(count) * rows.length(), T{});
  return {room, count, rows.length()};
}

/// A copy of some rows that is ready to be multiplied.
template <class T>
class PackedRows {
 public:
  explicit PackedRows(PaddedRows<T> rows);

  /// Writes the products of one strip with this one's from `left` on to an aligned square of
  /// kSquareCells. Those below the diagonal may be left out if `upper_only`.
  void multiply(PaddedRows<T> strip, std::size_t left, bool upper_only, T* square) const;

  /// Each of `rows` times each of these, in parallel.
  DenseRows products_with(PaddedRows<T> rows, const Pause& pause) const;

  static std::size_t bytes(std::size_t count, std::size_t length) {
    return (in_whole_strips(count) * length + kSquareCells) * sizeof(T);
  }

 private:
  std::size_t count_;
  Buffer memory_;
  T* panels_;
};

/// Each row of `a` times each row of `b`, in parallel. Of a matrix with itself, only the cells on
/// and above the diagonal hold.
DenseRows row_products(const DenseRows& a, const DenseRows& b, const Pause& pause);

/// What each of its threads takes for rows of that length.
inline std::size_t row_products_memory(std::size_t length) {
  return PackedRows<double>::bytes(kStripRows, length);
}

}  // namespace rsa::cpu
