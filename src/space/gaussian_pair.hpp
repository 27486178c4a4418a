#pragma once

// How unlike two Gaussians are, each a row of means and then of variances. The kernels share this
// file, which takes only exactly rounded steps in one order, so every device gives the same bits.

#include <bit>
#include <cstddef>
#include <cstdint>
#include <numbers>

#include "base/host_device.hpp"
#include "space/cell_form.hpp"

namespace rsa {

/// Nothing here overflows while no number exceeds this in size, and no variance is below its
/// inverse.
inline constexpr double kGaussianRange = 1e50;

namespace gaussian_pair {

/// Dimensions are dealt in turn to so many sums, which a processor takes at once.
inline constexpr std::size_t kSums = 4;

/// Calls add(sum, squared difference of the means, one variance, the other) for each dimension.
template <class T, class Add>
RSA_HOST_DEVICE void for_each_dimension(const T* a, const T* b, std::size_t dim, Add add) {
  const std::size_t half = dim / 2;
  const auto add_to = [&](std::size_t sum, std::size_t k) {
    const double apart = double{a[k]} - b[k];
    add(sum, apart * apart, a[half + k], b[half + k]);
  };
  std::size_t k = 0;
  for (; k + kSums <= half; k += kSums) {
#ifndef __CUDACC__
#pragma GCC unroll 1  // Or it is unrolled before it can be vectorised.
#endif
    for (std::size_t sum = 0; sum < kSums; ++sum) add_to(sum, k + sum);
  }
  for (std::size_t sum = 0; sum < kSums; ++sum) {
    if (k + sum < half) add_to(sum, k + sum);
  }
}

template <class T>
RSA_HOST_DEVICE T total_of(const T (&sums)[kSums]) {
  return (sums[0] + sums[1]) + (sums[2] + sums[3]);
}

/// Brings a positive number into [1, 2) by a power of two, whose exponent it gives.
RSA_HOST_DEVICE inline std::int64_t take_exponent(double& number) {
  constexpr std::uint64_t kBias = 1023;
  const auto bits = std::bit_cast<std::uint64_t>(number);
  const std::uint64_t exponent = (bits >> 52) - kBias;
  number = std::bit_cast<double>(bits - (exponent << 52));
  return static_cast<std::int64_t>(exponent);
}

/// Of a number in [1, 2), by the series of the inverse hyperbolic tangent.
RSA_HOST_DEVICE inline double logarithm(double number) {
  const double z = (number - std::numbers::sqrt2) / (number + std::numbers::sqrt2);
  double sum = 0;
  for (int power = 21; power > 0; power -= 2) sum = sum * (z * z) + 2.0 / power;
  return std::numbers::ln2 / 2 + z * sum;
}

/// Minus the logarithm of the integral of their product. One logarithm serves all dimensions.
template <class T>
RSA_HOST_DEVICE double unlikelihood(const T* a, const T* b, std::size_t dim) {
  double squares[kSums] = {};
  double volumes[kSums] = {1, 1, 1, 1};
  std::int64_t exponents[kSums] = {};
  for_each_dimension(a, b, dim, [&](std::size_t sum, double square, double v, double w) {
    squares[sum] += square / (v + w);
    volumes[sum] *= 2 * std::numbers::pi * (v + w);
    exponents[sum] += take_exponent(volumes[sum]);
  });
  double volume = (volumes[0] * volumes[1]) * (volumes[2] * volumes[3]);
  const auto exponent = static_cast<double>(total_of(exponents) + take_exponent(volume));
  return (exponent * std::numbers::ln2 + logarithm(volume) + total_of(squares)) / 2;
}

/// Kullback and Leibler's, one way plus the other. No term is negative.
template <class T>
RSA_HOST_DEVICE double divergence(const T* a, const T* b, std::size_t dim) {
  double sums[kSums] = {};
  for_each_dimension(a, b, dim, [&](std::size_t sum, double square, double v, double w) {
    sums[sum] += ((v - w) * (v - w) + square * (v + w)) / (v * w);
  });
  return total_of(sums) / 2;
}

}  // namespace gaussian_pair

/// Minus their similarity, in a form that is_of_gaussians().
template <class T>
RSA_HOST_DEVICE double gaussians_apart(CellForm form, const T* a, const T* b, std::size_t dim) {
  return form == CellForm::likelihood ? gaussian_pair::unlikelihood(a, b, dim)
                                      : gaussian_pair::divergence(a, b, dim);
}

}  // namespace rsa
