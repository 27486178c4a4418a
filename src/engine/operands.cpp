#include "engine/operands.hpp"

#include <algorithm>
#include <cmath>
#include <type_traits>

namespace rsa {
namespace {

// With fewer distinct rows, one swap of two cells can use up much of the promised accuracy.
constexpr std::size_t kFewestRowsForFloat32 = 256;

// The squared distance from the axis within which all unit vectors must lie to be centred. For
// float32 it is a cone just too narrow for a right angle, so no exact zero is lost. Float64 centres
// only where it has to, since that breaks the ties of whole-number vectors.
template <class T>
constexpr double kConeWidth = std::is_same_v<T, float> ? 0.5 : 1e-5;

// A term that puts all of a zero row's cells at CellRule::kOutsideCone.
constexpr double kZeroRowInCone = 4;

// The crowding that repeated rows cause by themselves, which the engines' count cannot tell from
// rounding's work.
Crowding crowding_of_repeats(const DistinctRows& rows) {
  double share = 0;
  double second = 0;
  double third = 0;
  for (std::size_t row = 0; row < rows.size(); ++row) {
    if (row == rows.zero_row()) continue;
    const double copies = rows.copies()[row];
    const double weight = copies / static_cast<double>(rows.words());
    share += weight;
    second += weight * copies;
    third += weight * copies * copies;
  }
  return {.mean = second * second - share * share,
          .mean_square = std::max(0.0, third * third - 2 * second * second + share * share)};
}

}  // namespace

bool float32_may_serve(const DistinctRows& rows) {
  if (rows.size() < kFewestRowsForFloat32) return false;
  for (std::size_t row = 0; row < rows.size(); ++row) {
    // Products of such numbers could underflow, and then pass for exact zeros.
    if (rows.scan(row).smallest < rows.scan(row).largest * 0x1p-40) return false;
  }
  return crowding_of_repeats(rows).is_harmless(cell_count(rows.words()));
}

template <class T>
void Operands<T>::choose(const DistinctRows& rows) {
  rows_ = &rows;
  terms_.resize(rows.size());
  rule_.zero_row = rows.zero_row();
  rule_.centred = !rows.is_sparse() && find_axis() && centre_within(kConeWidth<T>);
  if (rule_.centred) return;
  for (std::size_t row = 0; row < rows.size(); ++row) {
    const double squares = row == rows.zero_row() ? 1 : rows.scan(row).squares;
    terms_[row] = static_cast<T>(std::is_same_v<T, float> ? 1 / std::sqrt(squares) : squares);
  }
}

// Any axis inside the cone serves, so a few rows are enough. False if they are far from a cone.
template <class T>
bool Operands<T>::find_axis() {
  constexpr std::size_t kRows = 16;
  axis_.assign(rows_->dim(), 0);
  offset_.resize(rows_->dim());
  double count = 0;
  for (std::size_t row = 0; row < rows_->size(); row += rows_->size() / kRows + 1) {
    if (row == rows_->zero_row()) continue;
    const double scale = 1 / std::sqrt(rows_->scan(row).squares);
    rows_->with_values(row, [&](auto values) {
      for (std::size_t k = 0; k < values.size(); ++k) axis_[k] += values[k] * scale;
    });
    ++count;
  }
  const double length = std::sqrt(squared_length(axis_));
  if (length <= count / 2) return false;
  for (double& x : axis_) x /= length;
  return true;
}

template <class T>
double Operands<T>::squared_offset(std::size_t row) {
  if (row == rows_->zero_row()) return 0;
  const double scale = 1 / std::sqrt(rows_->scan(row).squares);
  rows_->with_values(row, [&](auto values) {
    std::transform(values.begin(), values.end(), axis_.begin(), offset_.begin(),
                   [scale](double x, double axis) { return x * scale - axis; });
  });
  return squared_length(offset_);
}

template <class T>
bool Operands<T>::centre_within(double squared_radius) {
  squared_offsets_.clear();
  for (std::size_t row = 0; row < rows_->size(); ++row) {
    squared_offsets_.push_back(squared_offset(row));
    if (squared_offsets_.back() >= squared_radius) return false;
  }
  const double longest = *std::max_element(squared_offsets_.begin(), squared_offsets_.end());
  gain_ = longest > 0 ? 0.5 / std::sqrt(longest) : 1;
  for (std::size_t row = 0; row < rows_->size(); ++row) {
    const double half_square = squared_offsets_[row] * gain_ * gain_ / 2;
    terms_[row] = static_cast<T>(row == rows_->zero_row() ? kZeroRowInCone : half_square);
  }
  // For reach(): a cluster of under 2% of the rows holds too few cells to move rho.
  const auto nearly_longest = squared_offsets_.end() - 1 - std::ssize(squared_offsets_) / 50;
  std::nth_element(squared_offsets_.begin(), nearly_longest, squared_offsets_.end());
  squared_radius_ = *nearly_longest * gain_ * gain_;
  return true;
}

template <class T>
RoundingReach Operands<T>::reach() const {
  constexpr double kUnit = 0x1p-24;
  constexpr double kSmallestKey = 0x1p-30;  // The GPU's sort keys merge magnitudes below this.
  std::size_t length = 0;
  bool cancels = false;
  for (std::size_t row = 0; row < rows_->size(); ++row) {
    length = std::max(length, rows_->length(row));
    cancels = cancels || rows_->scan(row).has_negative;
  }
  // Each addition rounds in proportion to the sum so far, and the errors add up as a random walk.
  const double relative = kUnit * (2 + 0.4 * std::sqrt(static_cast<double>(length)));
  const double absolute = kUnit * (rule_.centred ? 2 * squared_radius_ : cancels ? 0.5 : 0);
  return {.absolute = static_cast<float>(absolute + kSmallestKey),
          .relative = static_cast<float>(relative),
          .origin = static_cast<float>(rule_.centred ? -squared_radius_ : 0)};
}

template <class T>
void Operands<T>::write_row(std::size_t row, T* out) const {
  rows_->with_values(row, [&](auto values) {
    if (!rule_.centred || row == rows_->zero_row()) {
      std::copy(values.begin(), values.end(), out);
      return;
    }
    const double scale = 1 / std::sqrt(rows_->scan(row).squares);
    std::transform(values.begin(), values.end(), axis_.begin(), out,
                   [scale, gain = gain_](double x, double axis) {
                     return static_cast<T>((x * scale - axis) * gain);
                   });
  });
}

template class Operands<float>;
template class Operands<double>;

}  // namespace rsa
