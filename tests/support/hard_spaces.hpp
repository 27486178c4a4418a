#pragma once

// The kinds of model that plain float32 arithmetic gets wrong.

#include <cmath>
#include <cstddef>
#include <ostream>
#include <vector>

#include "support/spaces.hpp"

namespace rsa::test {

namespace distort {

inline void shift(Vector& row, double by) {
  for (double& x : row) x += by;
}

inline void scale(Vector& row, double by) {
  for (double& x : row) x *= by;
}

inline void none(Matrix& /*rows*/, Random& /*random*/) {}

template <int kOffset>
void cone(Matrix& rows, Random& /*random*/) {
  for (Vector& row : rows) shift(row, kOffset);
}

inline void zero_rows(Matrix& rows, Random& random) {
  for (Vector& row : rows) scale(row, uniform(random) < 0.05 ? 0 : 1);
}

inline void cone_with_zero_rows(Matrix& rows, Random& random) {
  cone<5000>(rows, random);
  zero_rows(rows, random);
}

inline void cone_with_outliers(Matrix& rows, Random& random) {
  for (Vector& row : rows) shift(row, uniform(random) < 0.02 ? 0 : 5000);
}

inline void two_cones(Matrix& rows, Random& random) {
  for (Vector& row : rows) shift(row, uniform(random) < 0.5 ? -5000 : 5000);
}

inline void cone_within_a_cone(Matrix& rows, Random& random) {
  for (Vector& row : rows) {
    shift(row, 20000);
    row[0] += uniform(random) < 0.5 ? 30000 : 0;
  }
}

inline void mostly_one_row(Matrix& rows, Random& random) {
  for (Vector& row : rows) row = uniform(random) < 0.88 ? rows[0] : row;
}

inline void a_few_repeats(Matrix& rows, Random& random) {
  for (int i = 0; i < 6; ++i) rows[random() % rows.size()] = rows[random() % 3];
}

inline void many_repeats(Matrix& rows, Random& random) {
  for (Vector& row : rows) row = rows[random() % (rows.size() / 10)];
}

// Like PPMI: wide, non-negative, with a few common contexts and many rare ones.
inline void sparse(Matrix& rows, Random& random) {
  for (Vector& row : rows) {
    Vector wide(10 * row.size());
    for (std::size_t k = 0; k < wide.size(); ++k) {
      if (uniform(random) < 0.01 + 0.5 / static_cast<double>(k + 1)) {
        wide[k] = std::abs(row[k % row.size()]);
      }
    }
    row = wide;
  }
  zero_rows(rows, random);
}

inline void one_hot(Matrix& rows, Random& /*random*/) {
  for (Vector& row : rows) {
    const double largest = *std::max_element(row.begin(), row.end());
    for (double& x : row) x = x == largest ? x : 0;
  }
}

template <int kExponent>
void tiny_and_huge(Matrix& rows, Random& random) {
  for (Vector& row : rows) {
    scale(row, std::pow(10.0, kExponent * (static_cast<int>(random() % 3) - 1)));
  }
}

// Like topic probabilities: most cosines are far below float32's resolution near 1.
inline void peaked(Matrix& rows, Random& /*random*/) {
  for (Vector& row : rows) {
    for (double& x : row) x = std::exp(x / 2);
  }
}

inline void vanishing_overlaps(Matrix& rows, Random& random) {
  for (Vector& row : rows) {
    for (double& x : row) x = uniform(random) < 0.3 ? 1e-25 * x : 0;
    row.resize(row.size() + 2 * rows.size());
    row[row.size() - 1 - static_cast<std::size_t>(&row - rows.data())] = 1;
  }
}

inline void whole_numbers(Matrix& rows, Random& /*random*/) {
  for (Vector& row : rows) {
    for (double& x : row) x = std::round(x / 8) + 1000;
  }
}

template <int kExponent>
void scaled(Matrix& rows, Random& /*random*/) {
  for (Vector& row : rows) scale(row, std::pow(10.0, kExponent));
}

inline void one_far_away(Matrix& rows, Random& random) {
  cone<5000>(rows, random);
  scale(rows[0], 1e6);
}

inline void shifted_with_constant_rows(Matrix& rows, Random& random) {
  zero_rows(rows, random);
  for (Vector& row : rows) shift(row, std::round(1e4 * uniform(random)));
}

inline void near_the_rim(Matrix& rows, Random& random) {
  for (Vector& row : rows) {
    row = unit(row);
    scale(row, 1 - std::pow(1e-6, uniform(random)));
  }
  a_few_repeats(rows, random);
}

inline void on_the_hyperboloid(Matrix& rows, Random& random) {
  for (Vector& row : rows) row.insert(row.begin(), std::sqrt(1 + dot(row, row)));
  a_few_repeats(rows, random);
}

inline void means_and_variances(Matrix& rows, Random& /*random*/) {
  for (Vector& row : rows) {
    for (std::size_t k = row.size() / 2; k < row.size(); ++k) row[k] *= row[k];
  }
}

// The product of a row's variances is far beyond float64, half of the means are 0, and words
// repeat.
inline void sharp_densities(Matrix& rows, Random& random) {
  means_and_variances(rows, random);
  for (Vector& row : rows) {
    for (std::size_t k = 0; k < row.size(); ++k) {
      row[k] = k < row.size() / 2 ? std::max(0.0, 1e-15 * row[k]) : 1e-30 * (1 + row[k]);
    }
  }
  a_few_repeats(rows, random);
}

// Like ratings: few levels, and a diagonal that need not be zero.
inline void dissimilarities(Matrix& rows, Random& /*random*/) {
  rows = reference_similarities(rows, Geometry::euclidean);
  for (std::size_t i = 0; i < rows.size(); ++i) {
    for (double& x : rows[i]) x = 1e100 * std::round(-x / 10);
    rows[i][i] = 1e100 * static_cast<double>(i % 3);
  }
}

}  // namespace distort

struct HardSpace {
  const char* name;
  void (*distort)(Matrix&, Random&);
  Precision precision = Precision::float32;
  Geometry geometry = Geometry::cosine;

  /// An ordinary model and two of this kind, all views of one space.
  HeldSample sample(std::size_t words, Random& random) const {
    const Matrix meanings = gaussian(words, 12, random);
    HeldSample held;
    held.add(view_of(meanings, 40, random));
    for (const std::size_t dim : {64, 50}) {
      Matrix rows = view_of(meanings, dim, random);
      distort(rows, random);
      held.add(rows, precision, geometry);
    }
    return held;
  }
};

inline std::ostream& operator<<(std::ostream& out, const HardSpace& space) {
  return out << space.name;
}

inline std::vector<HardSpace> hard_spaces() {
  return {{"ordinary", distort::none},
          {"wide_cone", distort::cone<15>},
          {"narrow_cone", distort::cone<5000>},
          {"narrow_cone_in_float64", distort::cone<100'000>, Precision::float64},
          {"cone_with_zero_rows", distort::cone_with_zero_rows},
          {"cone_with_outliers", distort::cone_with_outliers},
          {"two_cones", distort::two_cones},
          {"cone_within_a_cone", distort::cone_within_a_cone},
          {"zero_rows", distort::zero_rows},
          {"mostly_one_row", distort::mostly_one_row},
          {"a_few_repeats", distort::a_few_repeats},
          {"many_repeats", distort::many_repeats},
          {"sparse", distort::sparse},
          {"sparse_in_float64", distort::sparse, Precision::float64},
          {"one_hot", distort::one_hot},
          {"tiny_and_huge", distort::tiny_and_huge<25>},
          {"tiny_and_huge_in_float64", distort::tiny_and_huge<250>, Precision::float64},
          {"peaked", distort::peaked},
          {"vanishing_overlaps", distort::vanishing_overlaps}};
}

inline std::vector<HardSpace> spaces_of_other_geometries() {
  using enum Geometry;
  using enum Precision;
  return {{"correlation", distort::shifted_with_constant_rows, float32, correlation},
          {"dot", distort::zero_rows, float32, dot},
          {"dot_in_a_cone", distort::cone<5000>, float32, dot},
          {"dot_of_sparse_rows", distort::sparse, float32, dot},
          {"dot_of_tiny_rows", distort::scaled<-25>, float32, dot},
          {"euclidean", distort::cone<5000>, float32, euclidean},
          {"euclidean_clusters", distort::two_cones, float32, euclidean},
          {"euclidean_with_an_outlier", distort::one_far_away, float32, euclidean},
          {"euclidean_sparse_rows", distort::sparse, float32, euclidean},
          {"euclidean_whole_numbers", distort::whole_numbers, float32, euclidean},
          {"poincare", distort::near_the_rim, float32, poincare},
          {"lorentz", distort::on_the_hyperboloid, float32, lorentz},
          {"gaussian", distort::means_and_variances, float32, gaussian},
          {"gaussian_el", distort::sharp_densities, float32, gaussian_el},
          {"gaussian_kl", distort::sharp_densities, float32, gaussian_kl},
          {"precomputed", distort::dissimilarities, float64, precomputed}};
}

}  // namespace rsa::test
