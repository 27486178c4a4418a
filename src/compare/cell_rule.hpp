#pragma once

// How an RSM's cells are valued. The kernels share this file with the CPU engine.

#include <cmath>
#include <cstddef>
#include <cstdint>

#include "compare/cells.hpp"
#include "space/cell_form.hpp"

namespace rsa {

inline constexpr std::uint32_t kNoRow = 0xFFFFFFFF;

/// The squared distance from the axis within which all unit vectors must lie to be centred. For
/// float32 it is a cone just too narrow for a right angle, so no exact zero is lost. Float64
/// centres only where it has to, since that breaks the ties of whole-number vectors.
template <class T>
inline constexpr double kConeWidth = sizeof(T) == sizeof(float) ? 0.5 : 1e-5;

/// Whether a cell is a difference of terms, so that its error goes by their size, not its own.
RSA_HOST_DEVICE constexpr bool is_centred(CellForm form) {
  return form == CellForm::cone || form == CellForm::distance;
}

/// Whether a float64 cell of CellForm::distance has lost so many digits to its terms, as within one
/// of two far clusters, that it must be made from the rows' differences.
RSA_HOST_DEVICE constexpr bool has_cancelled(double value, double a, double b) {
  return -value < 0x1p-32 * (a + b);
}

/// Gives a cell a value that ranks as its similarity does. Float32 serves the first four forms
/// alone, with values in (-2, 2).
struct CellRule {
  /// A zero vector's cosine of 0, which in a cone lies below every other cell.
  static constexpr float kOutsideCone = -1.5F;
  /// A term that puts all of a zero row's cells there.
  static constexpr double kZeroRowInCone = 4;

  CellForm form = CellForm::cosine;
  std::uint32_t zero_row = kNoRow;
  /// In a cone, the value that a cosine of 0 would have if it were not cut off at kOutsideCone.
  double right_angle = 0;

  template <class T>
  RSA_HOST_DEVICE T operator()(T product, T a, T b) const {
    T value = 0;
    with_formula<T>([&](auto formula) { value = formula(product, a, b); });
    return value;
  }

  /// For one row's products with `count` others. `out` may be `products`.
  template <class T>
  void apply(const T* products, T own, const T* others, std::size_t count, T* out) const {
    with_formula<T>([&](auto formula) {
      for (std::size_t i = 0; i < count; ++i) out[i] = formula(products[i], own, others[i]);
    });
  }

  /// The value for two words that share a row.
  template <class T>
  RSA_HOST_DEVICE T same_row(std::uint32_t row, T term) const {
    if (row == zero_row) return exact_value();
    if (form == CellForm::cosine) return 1;
    if (form == CellForm::lorentz) return -1;
    if (form == CellForm::dot) return term;
    return form == CellForm::given || form == CellForm::likelihood ? -term : 0;
  }

  /// The float32 value whose ties are no work of rounding: that of a zero vector's cells.
  RSA_HOST_DEVICE float exact_value() const { return is_centred(form) ? kOutsideCone : 0; }

  /// The similarity that a value stands for, but for a shift and a positive factor.
  template <class T>
  RSA_HOST_DEVICE double similarity(T cell) const {
    const double value = cell;
    switch (form) {
      case CellForm::cosine:
        return sizeof(T) == sizeof(float) ? value
                                          : std::copysign(std::sqrt(std::fabs(value)), value);
      case CellForm::cone:
        return value > kOutsideCone ? value : right_angle;
      case CellForm::distance:
        return value < 0 ? -std::sqrt(-value) : 0;
      case CellForm::poincare:
        return -std::asinh(std::sqrt(-value));
      case CellForm::lorentz:
        return -std::acosh(-value);
      default:
        return value;
    }
  }

  /// Calls `use` with a function of (p, a, b), so that a loop in it is free of the choice.
  template <class T, class Use>
  RSA_HOST_DEVICE void with_formula(Use use) const {
    if (is_centred(form)) {
      use([](T p, T a, T b) { return -at_most<T>((a + b) - p, -kOutsideCone); });
    } else if (form == CellForm::dot) {
      use([](T p, T /*a*/, T /*b*/) { return p; });
    } else if constexpr (sizeof(T) == sizeof(float)) {
      use([](T p, T a, T b) { return p * (a * b); });
    } else if (form == CellForm::cosine) {
      use([](T p, T a, T b) { return std::copysign(at_most<T>(p * p / (a * b), 1), p); });
    } else if (form == CellForm::poincare) {
      use([](T p, T a, T b) { return at_most<T>(2 * p - (a + b), 0) / ((1 - a) * (1 - b)); });
    } else if (form == CellForm::lorentz) {
      use([](T p, T a, T b) { return at_most<T>(p - a * b, -1); });
    } else {
      use([](T p, T /*a*/, T /*b*/) { return -p; });
    }
  }

 private:
  template <class T>
  RSA_HOST_DEVICE static T at_most(T value, T limit) {
    return value < limit ? value : limit;
  }
};

}  // namespace rsa
