#pragma once

// The offset of a pair is its second word's unit vector less its first's. The space has cosines.

#include <cmath>

#include "tasks/eval/points.hpp"

namespace rsa::eval {

struct RowPair {
  Row first = 0;
  Row second = 0;
};

/// The inner product of two offsets. It comes from four cosines, so sparse rows stay sparse.
inline double offset_product(const Space& space, RowPair a, RowPair b) {
  const auto along = [&](Row row) {
    return similarity_of(space, row, b.second) - similarity_of(space, row, b.first);
  };
  return along(a.second) - along(a.first);
}

/// That product divided by the length of b's offset, or 0 if it has none. For one `a`, it ranks
/// pairs as the cosine of the offsets does.
inline double per_offset_length(double product, const Space& space, RowPair b) {
  constexpr double kRounding = 1e-15;
  const double square = offset_product(space, b, b);
  return square > kRounding ? product / std::sqrt(square) : 0;
}

}  // namespace rsa::eval
