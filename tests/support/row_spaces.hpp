#pragma once

// Samples for the measures of rows, with their values by a plain reference or in closed form.

#include <array>
#include <numbers>

#include "support/measured.hpp"
#include "support/reference_rows.hpp"
#include "support/spaces.hpp"

namespace rsa::test {

struct RowMeasure {
  const char* name;
  double (*reference)(const Matrix&, const Matrix&);
};

inline constexpr std::array kRowMeasures = {RowMeasure{"linear_cka", reference_linear_cka},
                                            RowMeasure{"debiased_cka", reference_debiased_cka},
                                            RowMeasure{"procrustes", reference_procrustes},
                                            RowMeasure{"svcca", reference_svcca}};

inline StudyShape wanting_rows(StudyShape shape) {
  shape.wanted = {.gram_products = true, .nuclear_norms = true, .canonical_means = true};
  return shape;
}

inline Vector reference_values(const HeldSample& sample, const RowMeasure& measure) {
  return symmetric(sample.shape().models.size(), [&](std::size_t a, std::size_t b) {
    return a == b ? 1 : measure.reference(sample.rows(a), sample.rows(b));
  });
}

/// The first columns stay full, and the later ones grow ever rarer.
inline Matrix thinned(Matrix rows, Random& random) {
  for (Vector& row : rows) {
    for (std::size_t k = 0; k < row.size(); ++k) {
      if (uniform(random) > 3.0 / static_cast<double>(k + 1)) row[k] = 0;
    }
  }
  return rows;
}

/// A narrow, a wide and a sparse model, whose second column is stretched and shifted.
inline HeldSample with_an_odd_column(std::size_t words, double factor, double offset,
                                     Random& random) {
  const Matrix meanings = gaussian(words, 5, random);
  HeldSample sample;
  for (const std::size_t dim : {3 * words / 5, words + 6, words + 7}) {
    const bool is_sparse = dim == words + 7;
    Matrix rows = view_of(meanings, dim, random);
    if (is_sparse) rows = thinned(rows, random);
    for (Vector& row : rows) row[1] = factor * row[1] + offset;
    is_sparse ? sample.add_sparse(rows) : sample.add(rows, Precision::float64);
  }
  return sample;
}

/// Narrow and wide models of rank 3, and two whose rows are all one but for five.
inline HeldSample of_low_rank(std::size_t words, Random& random) {
  const Matrix meanings = gaussian(words, 3, random);
  HeldSample sample;
  for (const std::size_t dim : {2 * words / 3, words + 6}) {
    sample.add(all_dots(meanings, gaussian(dim, 3, random)), Precision::float64);
    Matrix repeated = view_of(meanings, dim, random);
    std::fill(repeated.begin() + 5, repeated.end(), repeated[0]);
    sample.add(repeated);
  }
  return sample;
}

/// Two models whose k-th principal components are at an angle of their own, and orthogonal to all
/// the others. Each component is `decay` times as long as the last. Any size has known values.
class KnownPair {
 public:
  /// There are over twice as many words as components.
  KnownPair(std::size_t words, std::size_t components, double decay) : words_(words) {
    for (std::size_t k = 0; k < components; ++k) {
      variances_.push_back(std::pow(decay, 2 * static_cast<double>(k)));
      cosines_.push_back(1 / (1.1 + static_cast<double>(k % 7) / 3));
    }
  }

  /// With no fewer dimensions than components.
  HeldSample sample(std::size_t dim, std::size_t other_dim) const {
    HeldSample both;
    both.add(rows(dim, false), Precision::float64);
    both.add(rows(other_dim, true), Precision::float64);
    return both;
  }

  double linear_cka() const { return mean_cosine(variances_.size(), 2, 2); }
  double procrustes() const { return mean_cosine(variances_.size(), 1, 1); }
  double svcca() const {
    const double total = std::accumulate(variances_.begin(), variances_.end(), 0.0);
    std::size_t leading = 0;
    for (double held = 0; held < 0.99 * total;) held += variances_[leading++];
    return mean_cosine(leading, 1, 0);
  }

 private:
  // These are orthonormal, and all but the first are centred.
  static double wave(std::size_t size, std::size_t frequency, std::size_t at) {
    const auto n = static_cast<double>(size);
    return std::sqrt((frequency == 0 ? 1 : 2) / n) *
           std::cos(std::numbers::pi * static_cast<double>(frequency * (2 * at + 1)) / (2 * n));
  }

  Matrix rows(std::size_t dim, bool is_turned) const {
    Matrix scores(words_);
    Matrix axes(dim);
    for (std::size_t k = 0; k < variances_.size(); ++k) {
      const double cosine = is_turned ? cosines_[k] : 1;
      for (std::size_t word = 0; word < words_; ++word) {
        scores[word].push_back(cosine * wave(words_, 2 * k + 1, word) +
                               std::sqrt(1 - cosine * cosine) * wave(words_, 2 * k + 2, word));
      }
      for (std::size_t i = 0; i < dim; ++i) {
        axes[i].push_back(std::sqrt(variances_[k]) * wave(dim, k, i));
      }
    }
    return all_dots(scores, axes);
  }

  // Of a power of the first cosines, weighted by a power of their variances.
  double mean_cosine(std::size_t count, int power, int weight_power) const {
    double sum = 0;
    double weights = 0;
    for (std::size_t k = 0; k < count; ++k) {
      const double weight = std::pow(variances_[k], weight_power);
      sum += weight * std::pow(cosines_[k], power);
      weights += weight;
    }
    return sum / weights;
  }

  std::size_t words_;
  Vector variances_;
  Vector cosines_;
};

}  // namespace rsa::test
