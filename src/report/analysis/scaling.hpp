#pragma once

#include <array>
#include <vector>

#include "report/analysis/distances.hpp"

namespace rsa {

struct Dimension {
  std::vector<double> coordinates;  ///< Signed so that the largest in magnitude is positive.
  double share = 0;                 ///< Its eigenvalue over the sum of the positive ones.
};

/// The first two dimensions of classical multidimensional scaling, from the squared distances of
/// at least two points. A dimension that the points do not span is all zeros.
std::array<Dimension, 2> classical_scaling(const Square& squared_distances);

/// Likewise, from 1 - r for each pair.
std::array<Dimension, 2> dimensions_of(const Square& dissimilarity);

/// Of more models, a figure names only some.
inline constexpr std::size_t kMostNamedModels = 100;

/// The points to name, ascending: all, or of more than kMostNamedModels a few that lie far apart.
std::vector<std::size_t> landmarks(const std::array<Dimension, 2>& map);

}  // namespace rsa
