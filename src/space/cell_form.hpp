#pragma once

#include <cstdint>

namespace rsa {

/// What a CellRule makes of the product p of two operand rows, and of their terms a and b.
enum class CellForm : std::uint8_t {
  /// p a b in float32, where the terms are inverse lengths. In float64 they are squared lengths,
  /// and the value is the cosine's signed square: whole-number vectors give that with a single
  /// rounding, so their equal cosines tie.
  cosine,
  /// Minus half the squared distance, of unit vectors. The terms are half the squared lengths.
  cone,
  distance,    ///< Likewise, of any points.
  dot,         ///< p. The terms are squared lengths.
  poincare,    ///< (1 - cosh d) / 2 for the distance d. The terms are squared lengths.
  lorentz,     ///< -cosh d. The terms are the time coordinates, which p leaves out.
  given,       ///< -p, where p is no product but a dissimilarity. The terms are the diagonal.
  likelihood,  ///< Likewise, where p is gaussians_apart(): minus the log expected likelihood,
  divergence,  ///< or the symmetrised Kullback-Leibler divergence.
};

constexpr bool is_of_gaussians(CellForm form) {
  return form == CellForm::likelihood || form == CellForm::divergence;
}

struct FormTraits {
  bool has_float32 = false;
  /// A zero row has a similarity of 0 with any other, where else it is a point like any other.
  bool zero_is_neutral = false;
  bool is_curved = false;  ///< Distances are not those of the rows in Euclidean space.
};

constexpr FormTraits traits_of(CellForm form) {
  switch (form) {
    case CellForm::cosine:
    case CellForm::cone:
    case CellForm::dot:
      return {.has_float32 = true, .zero_is_neutral = true};
    case CellForm::distance:
      return {.has_float32 = true};
    case CellForm::poincare:
    case CellForm::lorentz:
    case CellForm::likelihood:
    case CellForm::divergence:
      return {.is_curved = true};
    case CellForm::given:
      break;
  }
  return {};
}

}  // namespace rsa
