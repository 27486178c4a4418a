#pragma once

#include <cstddef>
#include <functional>
#include <span>
#include <vector>

#include "math/strips.hpp"

namespace rsa {

/// Called now and then in long work on a matrix, which it may end by throwing.
using Pause = std::function<void()>;

/// A matrix that starts as zeros. Zero rows follow it up to whole strips, as products need.
class DenseRows {
 public:
  DenseRows() = default;
  DenseRows(std::size_t count, std::size_t length)
      : count_(count), length_(length), numbers_(in_whole_strips(count) * length) {}

  static std::size_t bytes(std::size_t count, std::size_t length) {
    return in_whole_strips(count) * length * sizeof(double);
  }

  std::size_t count() const { return count_; }
  std::size_t length() const { return length_; }

  std::span<double> operator[](std::size_t row) { return {&numbers_[row * length_], length_}; }
  std::span<const double> operator[](std::size_t row) const {
    return {&numbers_[row * length_], length_};
  }
  std::span<double> numbers() { return {numbers_.data(), count_ * length_}; }

  DenseRows transposed() const;
  /// A copy of so many rows and columns from the start.
  DenseRows corner(std::size_t count, std::size_t length) const;

 private:
  std::size_t count_ = 0;
  std::size_t length_ = 0;
  std::vector<double> numbers_;
};

/// A dot product in several running sums, with the same bits on every processor.
double quick_dot(std::span<const double> a, std::span<const double> b);

}  // namespace rsa
