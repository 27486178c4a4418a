#include "devices/cpu/dense_product.hpp"

#include <algorithm>
#include <type_traits>

#include "base/parallel.hpp"
#include "compare/cells.hpp"
#include "devices/cpu/product.hpp"

namespace rsa::cpu {
namespace {

// Equal terms, as of repeated rows, all round the same way, so their errors grow with a sum's
// length and not with its root.
constexpr std::size_t kFloat32Terms = 64;

// Fills the strip of columns from `left` on, which is `packed`'s from `first` on.
template <class T>
void fill_columns(PaddedRows<T> rows, const PackedRows<T>& packed, std::size_t first,
                  std::size_t left, bool upper_only, DenseRows& products) {
  const std::size_t width = std::min(kStripRows, products.length() - left);
  Buffer memory;
  T* const square = memory.take<T>(kSquareCells).data();
  for (std::size_t top = 0; top < (upper_only ? left + width : rows.count); top += kStripRows) {
    const PaddedRows<T> strip = rows.strip(top);
    const bool on_diagonal = upper_only && top == left;
    packed.multiply(strip, first, on_diagonal, square);
    for (std::size_t i = 0; i < strip.count; ++i) {
      const std::size_t skipped = on_diagonal ? i : 0;
      std::copy_n(square + i * kStripRows + skipped, width - skipped,
                  &products[top + i][left + skipped]);
    }
  }
}

}  // namespace

template <class T>
PackedRows<T>::PackedRows(PaddedRows<T> rows)
    : count_(rows.count), panels_(memory_.take<T>(in_whole_strips(count_) * rows.length).data()) {
  pack_panels(rows.numbers, rows.count, rows.length, panels_);
}

template <class T>
void PackedRows<T>::multiply(PaddedRows<T> strip, std::size_t left, bool upper_only,
                             T* square) const {
  Tile<T> tile{.dim = strip.length,
               .rows = strip.numbers,
               .row_count = strip.count,
               .panels = panels_ + left * strip.length,
               .other_count = std::min(kStripRows, count_ - left),
               .cells = square,
               .stride = kStripRows,
               .on_diagonal = upper_only};
  if (std::is_same_v<T, float>) tile.passes = divide_up(tile.dim, kFloat32Terms);
  multiply_across(tile);
}

template <class T>
DenseRows PackedRows<T>::products_with(PaddedRows<T> rows, const Pause& pause) const {
  DenseRows products(rows.count, count_);
  parallel_for(divide_up(count_, kStripRows), [&](std::size_t strip) {
    pause();
    fill_columns(rows, *this, strip * kStripRows, strip * kStripRows, false, products);
  });
  return products;
}

template class PackedRows<float>;
template class PackedRows<double>;

DenseRows row_products(const DenseRows& a, const DenseRows& b, const Pause& pause) {
  DenseRows products(a.count(), b.count());
  parallel_for(divide_up(b.count(), kStripRows), [&](std::size_t strip) {
    pause();
    const std::size_t left = strip * kStripRows;
    fill_columns(padded(a), PackedRows(padded(b).strip(left)), 0, left, &a == &b, products);
  });
  return products;
}

}  // namespace rsa::cpu
