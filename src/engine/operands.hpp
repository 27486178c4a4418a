#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "engine/cells.hpp"
#include "engine/crowding.hpp"
#include "engine/distinct_rows.hpp"

namespace rsa {

/// False where it is known before multiplying that float32 would rank the RSM too coarsely.
bool float32_may_serve(const DistinctRows& rows);

/// What an engine multiplies to get an RSM in precision T, and how it reads the products.
///
/// As a rule the operands are the rows themselves, which keeps exact zeros exact; a row's term is
/// then its inverse length (float) or squared length (double). If all rows lie in a cone, cosines
/// would lose their digits to the common direction. The operands are then unit vectors less the
/// cone's axis, the terms half their squared lengths, and a cell is minus half a squared distance.
template <class T>
class Operands {
 public:
  /// `rows` must stay as they are while this is used.
  void choose(const DistinctRows& rows);

  const DistinctRows& rows() const { return *rows_; }
  CellRule rule() const { return rule_; }
  std::span<const T> terms() const { return terms_; }
  /// Of the float32 cells.
  RoundingReach reach() const;

  /// Writes one operand row: rows().length(row) numbers, of the columns that rows() gives.
  void write_row(std::size_t row, T* out) const;

 private:
  bool find_axis();
  double squared_offset(std::size_t row);
  bool centre_within(double squared_radius);

  const DistinctRows* rows_ = nullptr;
  CellRule rule_;
  std::vector<T> terms_;
  std::vector<double> axis_;
  std::vector<double> offset_;
  std::vector<double> squared_offsets_;
  double gain_ = 1;            // Scales the offsets so that the longest is one half.
  double squared_radius_ = 0;  // Of nearly all the scaled offsets.
};

extern template class Operands<float>;
extern template class Operands<double>;

}  // namespace rsa
