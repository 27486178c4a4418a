#pragma once

// How an RSM's cells are laid out and valued. The kernels share this file with the CPU engine.

#include <cmath>
#include <cstddef>
#include <cstdint>

#ifdef __CUDACC__
#define RSA_HOST_DEVICE __host__ __device__
#else
#define RSA_HOST_DEVICE
#endif

namespace rsa {

/// An RSM is stored as the cells above its diagonal, in row order.
RSA_HOST_DEVICE constexpr std::size_t cell_count(std::size_t words) {
  return words * (words - 1) / 2;
}

/// The position of cell (row, row + 1).
RSA_HOST_DEVICE constexpr std::size_t first_cell(std::size_t row, std::size_t words) {
  return row * (2 * words - row - 1) / 2;
}

RSA_HOST_DEVICE constexpr std::size_t divide_up(std::size_t total, std::size_t part) {
  return (total + part - 1) / part;
}

inline constexpr std::uint32_t kNoRow = 0xFFFFFFFF;

/// Turns the product of two operand rows, and a term for each, into a value in (-2, 2) that ranks
/// as their cosine does. See Operands for what the rows and terms are.
struct CellRule {
  /// A zero vector's cosine of 0, which in a cone lies below every other cell.
  static constexpr float kOutsideCone = -1.5F;

  bool centred = false;
  std::uint32_t zero_row = kNoRow;

  RSA_HOST_DEVICE float operator()(float product, float a, float b) const {
    return centred ? in_cone(product, a, b) : product * (a * b);
  }

  /// Uncentred, this is the cosine's signed square. Whole-number vectors give it with a single
  /// rounding, so their equal cosines tie.
  RSA_HOST_DEVICE double operator()(double product, double a, double b) const {
    if (centred) return in_cone(product, a, b);
    const double square = product * product / (a * b);
    return std::copysign(square < 1 ? square : 1, product);
  }

  /// The value for two words that share a row.
  RSA_HOST_DEVICE float same_row(std::uint32_t row) const {
    if (row == zero_row) return zero_cosine();
    return centred ? 0 : 1;
  }

  RSA_HOST_DEVICE float zero_cosine() const { return centred ? kOutsideCone : 0; }

 private:
  template <class T>
  RSA_HOST_DEVICE static T in_cone(T product, T a, T b) {
    const T value = product - (a + b);
    return value > kOutsideCone ? value : T{kOutsideCone};
  }
};

}  // namespace rsa
