#pragma once

// The method in float64 and as plainly as possible, for the fast paths to be compared with.

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <numbers>
#include <numeric>
#include <vector>

#include "space/geometry.hpp"

namespace rsa::test {

using Vector = std::vector<double>;
using Matrix = std::vector<Vector>;  ///< One vector per word.

inline double dot(const Vector& a, const Vector& b) {
  return std::inner_product(a.begin(), a.end(), b.begin(), 0.0);
}

inline Vector unit(Vector row) {
  double largest = 0;
  for (const double x : row) largest = std::max(largest, std::abs(x));
  if (largest == 0) return row;
  for (double& x : row) x /= largest;  // So that the squares neither overflow nor vanish.
  const double norm = std::sqrt(dot(row, row));
  for (double& x : row) x /= norm;
  return row;
}

inline double squared_distance(const Vector& a, const Vector& b) {
  double sum = 0;
  for (std::size_t k = 0; k < a.size(); ++k) sum += (a[k] - b[k]) * (a[k] - b[k]);
  return sum;
}

/// The vector whose cosines or distances are the geometry's similarities.
inline Vector plain_form(Vector row, Geometry geometry) {
  if (geometry == Geometry::correlation) {
    const double mean = std::reduce(row.begin(), row.end()) / static_cast<double>(row.size());
    for (double& x : row) x -= mean;
  }
  if (geometry == Geometry::gaussian) {
    for (std::size_t k = row.size() / 2; k < row.size(); ++k) row[k] = std::sqrt(row[k]);
  }
  return is_angular(geometry) ? unit(row) : row;
}

/// Of diagonal Gaussians: the logarithm of the integral of their product.
inline double log_expected_likelihood(const Vector& a, const Vector& b) {
  double sum = 0;
  for (std::size_t k = 0, half = a.size() / 2; k < half; ++k) {
    const double variance = a[half + k] + b[half + k];
    sum -= (std::log(2 * std::numbers::pi * variance) + std::pow(a[k] - b[k], 2) / variance) / 2;
  }
  return sum;
}

/// Likewise, of the first from the second.
inline double kl_divergence(const Vector& a, const Vector& b) {
  double sum = 0;
  for (std::size_t k = 0, half = a.size() / 2; k < half; ++k) {
    const double ratio = a[half + k] / b[half + k];
    sum += (ratio - 1 - std::log(ratio) + std::pow(a[k] - b[k], 2) / b[half + k]) / 2;
  }
  return sum;
}

/// Words x words. Equal rows have a cosine of exactly 1, and a zero row of 0.
inline Matrix reference_similarities(Matrix rows, Geometry geometry) {
  for (Vector& row : rows) row = plain_form(row, geometry);
  const auto similarity = [&](const Vector& a, const Vector& b, std::size_t column) {
    switch (geometry) {
      case Geometry::dot:
        return dot(a, b);
      case Geometry::euclidean:
      case Geometry::gaussian:
        return -std::sqrt(squared_distance(a, b));
      case Geometry::gaussian_el:
        return log_expected_likelihood(a, b);
      case Geometry::gaussian_kl:
        return -(kl_divergence(a, b) + kl_divergence(b, a));
      case Geometry::poincare:
        return -std::acosh(1 + 2 * squared_distance(a, b) / ((1 - dot(a, a)) * (1 - dot(b, b))));
      case Geometry::lorentz:
        return a == b ? 0 : -std::acosh(std::max(1.0, 2 * a[0] * b[0] - dot(a, b)));
      case Geometry::precomputed:
        return -a[column];
      default:
        const double cosine = dot(a, b);
        return cosine != 0 && a == b ? 1 : cosine;
    }
  };
  Matrix square(rows.size(), Vector(rows.size()));
  for (std::size_t i = 0; i < rows.size(); ++i) {
    for (std::size_t j = i; j < rows.size(); ++j) {
      square[i][j] = square[j][i] = similarity(rows[i], rows[j], j);
    }
  }
  return square;
}

/// In row order.
inline Vector above_diagonal(const Matrix& square) {
  Vector cells;
  for (std::size_t i = 0; i < square.size(); ++i) {
    for (std::size_t j = i + 1; j < square.size(); ++j) cells.push_back(square[i][j]);
  }
  return cells;
}

inline Vector reference_rsm(const Matrix& rows) {
  return above_diagonal(reference_similarities(rows, Geometry::cosine));
}

/// 2 * rank - (size + 1), where equal values share their mean rank.
template <class T>
std::vector<std::int32_t> reference_ranks(const std::vector<T>& values) {
  std::vector<T> sorted = values;
  std::sort(sorted.begin(), sorted.end());
  std::vector<std::int32_t> ranks;
  for (const T value : values) {
    const auto [first, end] = std::equal_range(sorted.begin(), sorted.end(), value);
    ranks.push_back(static_cast<std::int32_t>((first - sorted.begin()) - (sorted.end() - end)));
  }
  return ranks;
}

inline __int128_t reference_sum(const std::vector<std::int32_t>& a,
                                const std::vector<std::int32_t>& b) {
  __int128_t sum = 0;
  for (std::size_t i = 0; i < a.size(); ++i) sum += static_cast<__int128_t>(a[i]) * b[i];
  return sum;
}

/// Spearman's rho between the RSMs, models x models; NaN where one is constant.
inline Vector reference_spearman_of_rsms(const std::vector<Vector>& rsms) {
  std::vector<std::vector<std::int32_t>> ranks;
  Vector norms;
  for (const Vector& rsm : rsms) {
    ranks.push_back(reference_ranks(rsm));
    norms.push_back(std::sqrt(static_cast<double>(reference_sum(ranks.back(), ranks.back()))));
  }
  Vector rho;
  for (std::size_t a = 0; a < ranks.size(); ++a) {
    for (std::size_t b = 0; b < ranks.size(); ++b) {
      rho.push_back(static_cast<double>(reference_sum(ranks[a], ranks[b])) / (norms[a] * norms[b]));
    }
  }
  return rho;
}

inline Vector reference_spearman(const std::vector<Matrix>& models) {
  std::vector<Vector> rsms(models.size());
  std::transform(models.begin(), models.end(), rsms.begin(), reference_rsm);
  return reference_spearman_of_rsms(rsms);
}

}  // namespace rsa::test
