#include "report/analysis/scaling.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "math/tridiagonal.hpp"

namespace rsa {
namespace {

// Distances between models are about 1, so anything smaller than this is rounding.
constexpr double kNegligible = 1e-13;

// The inner products of the points about their centroid.
DenseRows double_centred(const Square& squared) {
  const std::size_t size = squared.size();
  std::vector<double> row_means(size);
  double mean = 0;
  for (std::size_t a = 0; a < size; ++a) {
    for (std::size_t b = 0; b < size; ++b) row_means[a] += squared(a, b);
    row_means[a] /= static_cast<double>(size);
    mean += row_means[a] / static_cast<double>(size);
  }
  DenseRows products(size, size);
  for (std::size_t a = 0; a < size; ++a) {
    for (std::size_t b = a; b < size; ++b) {
      products[a][b] = (row_means[a] + row_means[b] - mean - squared(a, b)) / 2;
    }
  }
  return products;
}

Dimension dimension_of(double value, std::span<const double> vector, double total) {
  if (value < kNegligible) return {std::vector<double>(vector.size()), 0};
  const double largest = std::ranges::max(vector, {}, [](double x) { return std::abs(x); });
  Dimension dimension = {{vector.begin(), vector.end()}, value / total};
  for (double& x : dimension.coordinates) x *= std::copysign(std::sqrt(value), largest);
  return dimension;
}

}  // namespace

std::array<Dimension, 2> classical_scaling(const Square& squared_distances) {
  const auto [values, vectors] = quick_eigensystem(double_centred(squared_distances), [] {});
  double total = 0;
  for (const double value : values) total += std::max(value, 0.0);
  return {dimension_of(values[0], vectors[0], total), dimension_of(values[1], vectors[1], total)};
}

// Two standardised vectors of correlation r are sqrt(2 (1 - r)) apart. Unlike 1 - r, that distance
// is Euclidean, so the dimensions' shares add up to the whole.
std::array<Dimension, 2> dimensions_of(const Square& dissimilarity) {
  Square squared(dissimilarity.size());
  for (std::size_t a = 0; a < squared.size(); ++a) {
    for (std::size_t b = 0; b < a; ++b) squared.set(a, b, 2 * dissimilarity(a, b));
  }
  return classical_scaling(squared);
}

std::vector<std::size_t> landmarks(const std::array<Dimension, 2>& map) {
  constexpr std::size_t kFew = 20;
  const std::vector<double>& x = map[0].coordinates;
  const std::vector<double>& y = map[1].coordinates;
  std::vector<std::size_t> chosen;
  if (x.size() <= kMostNamedModels) {
    chosen.resize(x.size());
    std::iota(chosen.begin(), chosen.end(), 0);
    return chosen;
  }
  std::vector<double> gaps(x.size(), HUGE_VAL);  // From the nearest that is chosen.
  while (chosen.size() < kFew) {
    const std::size_t next = std::ranges::max_element(gaps) - gaps.begin();
    if (gaps[next] == 0) break;
    chosen.push_back(next);
    for (std::size_t i = 0; i < x.size(); ++i)
      gaps[i] = std::min(gaps[i], std::hypot(x[i] - x[next], y[i] - y[next]));
  }
  std::ranges::sort(chosen);
  return chosen;
}

}  // namespace rsa
