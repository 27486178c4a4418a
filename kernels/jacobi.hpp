#pragma once

// Eigenvectors by one-sided Jacobi rotations: once the rows of a symmetric matrix have been rotated
// among themselves until they are orthogonal, each is an eigenvector times its eigenvalue.

#include <cstdint>

#include "kernels/jobs.hpp"
#include "kernels/launch.hpp"

namespace rsa::kernels {

struct JacobiMatrix {
  double* cells;  ///< size x size.
  std::uint32_t size;
  double trace;  ///< Of the matrix as it was. Rows under 1e-16 of it stay as they are.
  /// Set if the sweep found two rows so far from a right angle that it takes another.
  std::uint32_t* is_skewed = nullptr;
};

/// Rotates each two rows of each matrix at least once. The wider their eigenvalues range, the more
/// sweeps it takes.
cudaError_t sweep_rows(const Jobs<JacobiMatrix>& jobs, cudaStream_t stream);

}  // namespace rsa::kernels
