#include "cpu/sparse_columns.hpp"

#include <algorithm>

namespace rsa::cpu {

template <class T>
void SparseColumns<T>::split(Operands<T>& operands) {
  rows_ = &operands.rows();
  const std::size_t size = rows_->size();
  columns_.assign(rows_->dim(), {});
  row_starts_.assign(1, 0);
  for (std::size_t row = 0; row < size; ++row) {
    for (const std::uint32_t column : rows_->columns(row)) ++columns_[column].count;
    row_starts_.push_back(row_starts_.back() + rows_->length(row));
  }

  // A listed pair costs some 36 times what a pair in the SIMD product does.
  const std::size_t most_rare = size / 6;
  std::size_t entries = 0;
  common_columns_ = 0;
  for (Column& column : columns_) {
    const bool rare = column.count <= most_rare;
    column.place = rare ? kRare : static_cast<std::uint32_t>(common_columns_++);
    column.end = entries;
    entries += rare ? column.count : 0;
  }

  entries_.resize(entries);
  values_.resize(row_starts_.back());
  later_entries_.resize(row_starts_.back());
  for (std::uint32_t row = 0; row < size; ++row) {
    std::size_t at = row_starts_[row];
    operands.write_row(row, values_.data() + at);
    for (const std::uint32_t index : rows_->columns(row)) {
      Column& column = columns_[index];
      later_entries_[at] = column.place == kRare ? --column.count : 0;
      if (column.place == kRare) entries_[column.end++] = {row, values_[at]};
      ++at;
    }
  }
}

template <class T>
void SparseColumns<T>::write_common(std::size_t row, T* out) const {
  std::fill_n(out, common_columns_, 0);
  const T* value = values_.data() + row_starts_[row];
  for (const std::uint32_t column : rows_->columns(row)) {
    if (columns_[column].place != kRare) out[columns_[column].place] = *value;
    ++value;
  }
}

template <class T>
void SparseColumns<T>::add_rare(std::size_t row, T* products) const {
  std::size_t at = row_starts_[row];
  for (const std::uint32_t column : rows_->columns(row)) {
    const T value = values_[at];
    const Entry* const end = entries_.data() + columns_[column].end;
    for (const Entry* entry = end - later_entries_[at++]; entry != end; ++entry) {
      products[entry->row] += value * entry->value;
    }
  }
}

template class SparseColumns<float>;
template class SparseColumns<double>;

}  // namespace rsa::cpu
