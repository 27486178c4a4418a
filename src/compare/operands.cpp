#include "compare/operands.hpp"

#include <algorithm>
#include <cmath>
#include <type_traits>

#include "math/strips.hpp"
#include "space/gaussian_pair.hpp"

namespace rsa {
namespace {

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
  return Crowding::of_repeats(share, second, third);
}

double largest_number(const DistinctRows& rows) {
  double largest = 0;
  for (std::size_t row = 0; row < rows.size(); ++row) {
    largest = std::max(largest, rows.scan(row).largest);
  }
  return largest;
}

// A product's error per unit of itself, in float32. Each addition rounds in proportion to the sum
// so far, and the errors add up as a random walk.
double error_of_sum(std::size_t terms) {
  return 0x1p-24 * (2 + 0.4 * std::sqrt(static_cast<double>(terms)));
}

// Brings `size` into [0.5, 1) without rounding anything.
double power_of_two_against(double size) {
  constexpr int kLowestExponent = -1000;
  return size > 0 ? std::ldexp(0.5, -std::max(std::ilogb(size), kLowestExponent)) : 1;
}

}  // namespace

bool float32_may_serve(const DistinctRows& rows) {
  const Geometry geometry = rows.geometry();
  if (!has_float32_form(geometry) || rows.size() < kFewestRowsForFloat32) return false;
  const double common_size = is_angular(geometry) ? 0 : largest_number(rows);
  for (std::size_t row = 0; row < rows.size(); ++row) {
    // Products of such numbers could underflow, and then pass for exact zeros.
    const RowScan& scan = rows.scan(row);
    if (scan.largest > 0 && scan.smallest < std::max(scan.largest, common_size) * 0x1p-40) {
      return false;
    }
  }
  return crowding_of_repeats(rows).is_harmless(cell_count(rows.words()));
}

template <class T>
void Operands<T>::choose(const DistinctRows& rows) {
  rows_ = &rows;
  terms_.resize(rows.size());
  rule_ = {.form = traits_of(rows.geometry()).form, .zero_row = rows.zero_row()};
  if (is_angular(rows.geometry())) return choose_for_angles();
  moves_rows() ? choose_for_lengths() : choose_as_they_are(rule_.form);
}

template <class T>
void Operands<T>::widen(const DistinctRows& rows) {
  if (!moves_rows()) return;
  rows_ = &rows;
  if (rule_.form == CellForm::cone) {
    if (!measure_offsets(kConeWidth<T>)) {
      rule_.form = CellForm::cosine;
    } else if (longest_offset() * gain_ > 0.5) {
      gain_ = 0.5 / longest_offset();
      rule_.right_angle = -gain_ * gain_;
    }
    return;
  }
  if (const double largest = largest_number(rows); largest * common_scale_ >= 1) {
    const double factor = power_of_two_against(largest) / common_scale_;
    common_scale_ = power_of_two_against(largest);
    for (double& x : axis_) x *= factor;
  }
  measure_offsets(INFINITY);
  if (longest_offset() * gain_ > 0.5) gain_ = power_of_two_against(longest_offset()) / 2;
}

template <class T>
void Operands<T>::turn_to(const DistinctRows& rows) {
  rows_ = &rows;
  terms_.resize(rows.size());
  rule_.zero_row = rows.zero_row();
  if (!moves_rows()) return choose_as_they_are(rule_.form);
  measure_offsets(INFINITY);
  set_terms();
}

template <class T>
bool Operands<T>::moves_rows() const {
  const CellForm form = rule_.form;
  return form == CellForm::cone || form == CellForm::distance || form == CellForm::dot;
}

template <class T>
void Operands<T>::choose_for_angles() {
  if (rows_->is_sparse() || !find_axis() || !measure_offsets(kConeWidth<T>)) {
    choose_as_they_are(CellForm::cosine);
    return;
  }
  const double longest = longest_offset();
  gain_ = longest > 0 ? 0.5 / longest : 1;
  rule_.form = CellForm::cone;
  rule_.right_angle = -gain_ * gain_;
  set_terms();
}

// The factors are powers of two and the centre is made of the rows' own numbers, so whole-number
// vectors keep their ties.
template <class T>
void Operands<T>::choose_for_lengths() {
  common_scale_ = power_of_two_against(largest_number(*rows_));
  axis_.clear();
  if (rule_.form == CellForm::distance && !rows_->is_sparse()) find_centre();
  measure_offsets(INFINITY);
  gain_ = power_of_two_against(longest_offset()) / 2;
  set_terms();
}

template <class T>
void Operands<T>::choose_as_they_are(CellForm form) {
  rule_.form = form;
  const auto term = [&](std::size_t row) {
    if (form == CellForm::lorentz || form == CellForm::given) {
      const std::size_t at = form == CellForm::given ? row : 0;
      return rows_->with_values(row, [at](auto values) -> double { return values[at]; });
    }
    if (is_of_gaussians(form)) {
      return rows_->with_values(row, [form](auto values) {
        return gaussians_apart(form, values.data(), values.data(), values.size());
      });
    }
    const double squares = row == rows_->zero_row() ? 1 : rows_->scan(row).squares;
    return std::is_same_v<T, float> ? 1 / std::sqrt(squares) : squares;
  };
  for (std::size_t row = 0; row < rows_->size(); ++row) terms_[row] = static_cast<T>(term(row));
}

// Any axis inside the cone serves, so a few rows are enough. False if they are far from a cone.
template <class T>
bool Operands<T>::find_axis() {
  constexpr std::size_t kRows = 16;
  axis_.assign(rows_->dim(), 0);
  double count = 0;
  for (std::size_t row = 0; row < rows_->size(); row += rows_->size() / kRows + 1) {
    if (row == rows_->zero_row()) continue;
    rows_->with_values(row, [&, by = scale(row)](auto values) {
      for (std::size_t k = 0; k < values.size(); ++k) axis_[k] += values[k] * by;
    });
    ++count;
  }
  const double length = std::sqrt(squared_length(axis_));
  if (length <= count / 2) return false;
  for (double& x : axis_) x /= length;
  return true;
}

// Each column's median over a few rows, which an outlier cannot drag away.
template <class T>
void Operands<T>::find_centre() {
  const std::size_t count = std::min<std::size_t>(15, rows_->size());
  offset_.resize(count);
  for (std::size_t k = 0; k < rows_->dim(); ++k) {
    for (std::size_t i = 0; i < count; ++i) {
      offset_[i] = rows_->with_values(i * rows_->size() / count,
                                      [k](auto values) -> double { return values[k]; });
    }
    const auto middle = offset_.begin() + std::ssize(offset_) / 2;
    std::nth_element(offset_.begin(), middle, offset_.end());
    axis_.push_back(*middle * common_scale_);
  }
}

template <class T>
double Operands<T>::scale(std::size_t row) const {
  return is_angular(rows_->geometry()) ? 1 / std::sqrt(rows_->scan(row).squares) : common_scale_;
}

template <class T>
template <class Out>
void Operands<T>::write_offset(std::size_t row, double gain, Out* out) const {
  rows_->with_values(row, [&, by = scale(row)](auto values) {
    if (axis_.empty()) {
      std::transform(values.begin(), values.end(), out,
                     [by, gain](double x) { return static_cast<Out>(x * by * gain); });
    } else {
      std::transform(
          values.begin(), values.end(), axis_.begin(), out,
          [by, gain](double x, double axis) { return static_cast<Out>((x * by - axis) * gain); });
    }
  });
}

// False as soon as a squared offset reaches `limit`.
template <class T>
bool Operands<T>::measure_offsets(double limit) {
  squared_offsets_.assign(rows_->size(), 0);
  for (std::size_t row = 0; row < rows_->size(); ++row) {
    if (row == rows_->zero_row()) continue;
    offset_.resize(rows_->length(row));
    write_offset(row, 1, offset_.data());
    squared_offsets_[row] = squared_length(offset_);
    if (squared_offsets_[row] >= limit) return false;
  }
  return true;
}

template <class T>
double Operands<T>::longest_offset() const {
  return std::sqrt(*std::max_element(squared_offsets_.begin(), squared_offsets_.end()));
}

template <class T>
void Operands<T>::set_terms() {
  const double share_of_square = rule_.form == CellForm::dot ? 1 : 0.5;
  for (std::size_t row = 0; row < rows_->size(); ++row) {
    terms_[row] = static_cast<T>(squared_offsets_[row] * gain_ * gain_ * share_of_square);
  }
  if (rule_.form == CellForm::cone && rule_.zero_row != kNoRow) {
    terms_[rule_.zero_row] = CellRule::kZeroRowInCone;
  }
  // For reach(): a cluster of under 2% of the rows holds too few cells to move rho.
  const auto nearly_longest = squared_offsets_.end() - 1 - std::ssize(squared_offsets_) / 50;
  std::nth_element(squared_offsets_.begin(), nearly_longest, squared_offsets_.end());
  squared_radius_ = *nearly_longest * gain_ * gain_;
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
  const double relative = error_of_sum(length);
  const bool centred = is_centred(rule_.form);
  const double largest_cell = rule_.form == CellForm::cosine ? 1 : squared_radius_;
  const double absolute = kUnit * largest_cell * (centred ? 2 : cancels ? 0.5 : 0);
  return {.absolute = static_cast<float>(absolute + kSmallestKey),
          .relative = static_cast<float>(relative),
          .origin = static_cast<float>(centred ? -squared_radius_ : 0)};
}

template <class T>
CellError Operands<T>::error(std::vector<float>& sizes) const {
  std::size_t length = 0;
  float greatest = 0;
  sizes.clear();
  for (const std::uint32_t row : rows_->row_of_word()) {
    sizes.push_back(CellError::size_of(rule_.form, static_cast<float>(terms_[row])));
    if (row != rule_.zero_row) greatest = std::max(greatest, sizes.back());
    length = std::max(length, rows_->length(row));
  }
  const std::size_t passes = rows_->is_sparse() ? 1 : column_passes(length);
  const auto relative = static_cast<float>(error_of_sum(length / passes + passes));
  // Sums may grow on the way, and then cancel.
  return {.of_lengths = relative / 6, .of_product = relative * 2 / 3, .greatest_size = greatest};
}

template <class T>
double Operands<T>::distance_cell(std::size_t a, std::size_t b) const {
  const auto column = [this](std::size_t row, std::size_t entry) -> std::size_t {
    if (entry == rows_->length(row)) return SIZE_MAX;
    return rows_->is_sparse() ? rows_->columns(row)[entry] : entry;
  };
  const auto number = [this](std::size_t row, std::size_t entry) {
    return rows_->with_values(row, [&](auto values) { return values[entry] * common_scale_; });
  };
  double squares = 0;
  for (std::size_t i = 0, j = 0; i < rows_->length(a) || j < rows_->length(b);) {
    const std::size_t next = std::min(column(a, i), column(b, j));
    const double x = column(a, i) == next ? number(a, i++) : 0;
    const double y = column(b, j) == next ? number(b, j++) : 0;
    const double difference = (x - y) * gain_;
    squares += difference * difference;
  }
  return -squares / 2;
}

template <class T>
void Operands<T>::write_row(std::size_t row, T* out) const {
  if (moves_rows() && row != rows_->zero_row()) {
    write_offset(row, gain_, out);
    return;
  }
  rows_->with_values(row, [out](auto values) { std::copy(values.begin(), values.end(), out); });
  if (rule_.form == CellForm::lorentz) out[0] = 0;
}

template class Operands<float>;
template class Operands<double>;

}  // namespace rsa
