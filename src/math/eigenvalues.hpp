#pragma once

// The only use of Eigen, whose headers are slow to compile. Spectra and maps of models owe their
// last digits to it, and must keep them. New work takes tridiagonal.hpp.

#include <cstddef>
#include <span>
#include <vector>

namespace rsa {

/// Those of a symmetric size x size matrix, from the greatest down. Only the cells on and above the
/// diagonal are read. Takes a copy of the matrix, and throws RunError if it does not converge.
std::vector<double> eigenvalues(std::span<const double> matrix, std::size_t size);

}  // namespace rsa
