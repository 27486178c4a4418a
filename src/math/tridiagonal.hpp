#pragma once

// Eigenvalues for inner loops, by Householder's tridiagonal form and QL steps. Unlike those of
// eigenvalues.hpp they use AVX2 where it is, with the same bits as without, and can be stopped.

#include <cstddef>
#include <vector>

#include "math/dense_rows.hpp"

namespace rsa {

struct EigenSystem {
  /// From the greatest down, each right to about an epsilon of the greatest in size.
  std::vector<double> values;
  DenseRows vectors;  ///< One for each value, of length 1.
};

/// Of a symmetric matrix, of which only the cells on and above the diagonal are read. They take one
/// and three more such matrices of memory, and throw RunError if the steps do not converge.
std::vector<double> quick_eigenvalues(const DenseRows& matrix, const Pause& pause);
EigenSystem quick_eigensystem(const DenseRows& matrix, const Pause& pause);

struct RootSum {
  double sum = 0;
  double error = 0;  ///< A root keeps half the digits of a tiny eigenvalue. NaN if one is negative.
};

/// Likewise, the sum of the eigenvalues' square roots, which is quicker to find than they are.
RootSum sum_of_roots(const DenseRows& matrix, const Pause& pause);

}  // namespace rsa
