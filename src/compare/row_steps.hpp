#pragma once

// The steps towards RowStatistics that both engines take on the host. A model's `squares` are the
// squared lengths of its centred rows, and empty if it has none.

#include <cstddef>
#include <span>
#include <vector>

#include "compare/sample_statistics.hpp"

namespace rsa {

double trace_of(std::span<const double> squares);

/// Without its diagonal, a row of a centred Gram matrix sums to minus the word's square. Adding
/// these, for a cell's row and for its column, brings each sum back to 0.
std::vector<double> hollow_shifts(std::span<const double> squares);

/// By how much two models' gram product exceeds their hollow product.
double diagonal_part(std::span<const double> squares, std::span<const double> other_squares);

/// Sets gram_products and hollow_products. `above` is a [model, model] which, for a <= b, sums the
/// products of the shifted cells above the diagonal.
void set_from_hollow_sums(std::span<const std::vector<double>> squares,
                          std::span<const double> above, RowStatistics& statistics);

/// How many of a model's principal components count.
struct ComponentChoice {
  std::size_t leading = 0;      ///< The fewest that hold 99% of the variance.
  std::size_t active = 0;       ///< The fewest that give a nuclear norm.
  bool has_close_lead = false;  ///< As in RowStatistics.
};

/// The variances run from the greatest down, and are not all zero.
ComponentChoice choose_components(std::span<const double> variances);

}  // namespace rsa
