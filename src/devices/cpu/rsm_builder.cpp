#include "devices/cpu/rsm_builder.hpp"

#include <algorithm>
#include <type_traits>

#include "base/parallel.hpp"
#include "devices/cpu/product_in_form.hpp"

namespace rsa::cpu {

std::size_t RsmMemory::bound(const StudyShape& study) {
  const std::size_t size = in_whole_strips(study.max_words);
  std::size_t columns = 0;
  std::size_t lists = 0;
  for (const ModelShape& model : study.models) {
    const bool is_listed = model.stays_sparse() && model.row_numbers;
    const std::size_t common = is_listed ? kSparseRarity * model.held_numbers() : model.dim;
    columns = std::max(columns, std::min(common, model.dim));
    if (is_listed) lists = std::max(lists, sparse_columns_memory(model, study.max_words));
  }
  return (2 * size * columns + size * size + cell_count(study.max_words)) * sizeof(double) + lists;
}

template <class T>
std::span<const T> RsmBuilder<T>::build(const DistinctRows& rows, RsmMemory& memory) {
  operands_.choose(rows);
  const std::span<T> cells = memory.cells.take<T>(cell_count(rows.words()));
  if (operands_.rule().form == CellForm::given) {
    T* const given = memory.rows.take<T>(rows.size()).data();
    for (std::size_t row = 0; row < rows.size(); ++row) {
      operands_.write_row(row, given);
      apply_rule(row, given, cells.data() + first_cell(row, rows.size()));
    }
    return cells;
  }
  pack_operands(memory);
  if (rows.has_repeats()) {
    T* const products = memory.products.take<T>(size_ * size_).data();
    parallel_for(size_ / kStripRows, [&](std::size_t strip) {
      multiply_strip(strip * kStripRows, products + strip * kStripRows * size_, nullptr);
    });
    spread_over_words(products, cells.data());
    return cells;
  }
  parallel_for(size_ / kStripRows, [&](std::size_t strip) {
    memory.strips.with_one([&](Buffer& products) {
      multiply_strip(strip * kStripRows, products.take<T>(kStripRows * size_).data(), cells.data());
    });
  });
  return cells;
}

template <class T>
void RsmBuilder<T>::pack_operands(RsmMemory& memory) {
  const DistinctRows& rows = operands_.rows();
  if (rows.is_sparse()) sparse_.split(operands_);
  size_ = in_whole_strips(rows.size());
  dim_ = rows.is_sparse() ? sparse_.common_columns() : rows.dim();
  rows_ = memory.rows.take<T>(size_ * dim_).data();
  panels_ = memory.panels.take<T>(size_ * dim_).data();
  parallel_for(size_ / kStripRows, [&](std::size_t strip) {
    const std::size_t top = strip * kStripRows;
    for (std::size_t row = top; row < top + kStripRows; ++row) {
      T* const out = rows_ + row * dim_;
      if (row >= rows.size()) {
        std::fill_n(out, dim_, 0);
      } else if (rows.is_sparse()) {
        sparse_.write_common(row, out);
      } else {
        operands_.write_row(row, out);
      }
    }
    pack_panels(rows_ + top * dim_, kStripRows, dim_, panels_ + top * dim_);
  });
}

// Writes the strip's values to the RSM's `cells`, or if that is null, over its `products`.
template <class T>
void RsmBuilder<T>::multiply_strip(std::size_t top, T* products, T* cells) const {
  const DistinctRows& rows = operands_.rows();
  const std::size_t bottom = std::min(rows.size(), top + kStripRows);
  multiply_in_form(operands_.rule().form, rows_ + top * dim_,
                   Tile<T>{.dim = dim_,
                           .rows = rows_ + top * dim_,
                           .row_count = bottom - top,
                           .panels = panels_ + top * dim_,
                           .other_count = rows.size() - top,
                           .cells = products + top,
                           .stride = size_,
                           .on_diagonal = true});
  for (std::size_t row = top; row < bottom; ++row, products += size_) {
    if (rows.is_sparse()) sparse_.add_rare(row, products);
    products[row] = operands_.same_row(row);
    apply_rule(row, products,
               cells != nullptr ? cells + first_cell(row, rows.size()) : products + row + 1);
  }
}

// Writes the values for the rows after `row` to `out`, which may be where their products are.
template <class T>
void RsmBuilder<T>::apply_rule(std::size_t row, const T* products, T* out) const {
  const std::span<const T> terms = operands_.terms();
  const std::size_t next = row + 1;
  operands_.rule().apply(products + next, terms[row], terms.data() + next, terms.size() - next,
                         out);
  if constexpr (std::is_same_v<T, double>) {
    if (operands_.rule().form != CellForm::distance) return;
    for (std::size_t other = next; other < terms.size(); ++other, ++out) {
      if (has_cancelled(*out, terms[row], terms[other])) *out = operands_.distance_cell(row, other);
    }
  }
}

template <class T>
void RsmBuilder<T>::spread_over_words(const T* products, T* cells) const {
  const std::span<const std::uint32_t> row_of = operands_.rows().row_of_word();
  const std::size_t words = row_of.size();
  parallel_for(divide_up(words, kStripRows), [&](std::size_t strip) {
    const std::size_t top = strip * kStripRows;
    T* out = cells + first_cell(top, words);
    for (std::size_t word = top; word < std::min(words, top + kStripRows); ++word) {
      const std::size_t own = row_of[word];
      for (const std::size_t other : row_of.subspan(word + 1)) {
        *out++ = products[std::min(own, other) * size_ + std::max(own, other)];
      }
    }
  });
}

template class RsmBuilder<float>;
template class RsmBuilder<double>;

}  // namespace rsa::cpu
