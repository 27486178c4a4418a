#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "base/constants.hpp"
#include "base/statistics.hpp"
#include "rsa/result.hpp"

namespace rsa {

struct Interval {
  double low = kUndefined;
  double high = kUndefined;
};

/// Student's 95% confidence interval of the mean. NaN for fewer than two values.
Interval t_interval(const Summary& summary);

/// The first and third quartiles, interpolated as in R and NumPy. Needs a value, and no NaN.
Interval quartiles(std::vector<double> values);

struct SignedRankTest {
  std::size_t count = 0;  ///< The differences that were ranked: neither zero nor NaN.
  double v = 0;           ///< The sum of the ranks of the positive ones.
  double p = kUndefined;  ///< Two-sided. NaN if none was ranked.
  bool exact = false;
};

/// Wilcoxon's test as in R 4.2: exact for fewer than 50 differences without ties or zeros, else
/// the normal approximation with corrections for ties and continuity.
SignedRankTest signed_rank_test(std::vector<double> differences);

/// Holm's correction, in the same order. A NaN stays, and does not count as a test.
std::vector<double> holm(std::span<const double> p);

/// Likewise, Benjamini and Hochberg's, which bounds the false discovery rate.
std::vector<double> benjamini_hochberg(std::span<const double> p);

/// How a bucket's samples share their words.
struct WordDraws {
  std::size_t distinct = 0;
  /// In how many samples a drawn word is, on average. The variance of a mean over the samples is
  /// about so many times that of disjoint ones.
  double reuse = 1;
};

WordDraws word_draws(const Samples& samples);

inline constexpr double kSignificanceLevel = 0.05;

/// The lowest p that a test by so many permutations can give.
constexpr double least_p(std::size_t permutations) {
  return 1 / (1 + static_cast<double>(permutations));
}

/// Of the p-values that are not NaN. They are counted, and never averaged or combined.
struct TestSummary {
  std::size_t tests = 0;
  std::size_t significant = 0;  ///< At kSignificanceLevel, each on its own.
  double median_p = kUndefined;
  double largest_p = kUndefined;
};

TestSummary summarise_tests(std::vector<double> p);

/// The two-sided p of a Spearman's rho over `cells` independent observations, by Student's t as in
/// SciPy. An RSM's cells are not independent, so for them it is far too small.
double nominal_p(double rho, std::size_t cells);

}  // namespace rsa
