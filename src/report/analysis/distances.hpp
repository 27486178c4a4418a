#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "report/analysis/analysis.hpp"

namespace rsa {

/// A symmetric matrix.
class Square {
 public:
  explicit Square(std::size_t size) : size_(size), cells_(size * size) {}

  std::size_t size() const { return size_; }
  const std::vector<double>& cells() const { return cells_; }
  double operator()(std::size_t row, std::size_t column) const {
    return cells_[row * size_ + column];
  }
  void set(std::size_t row, std::size_t column, double value) {
    cells_[row * size_ + column] = cells_[column * size_ + row] = value;
  }

 private:
  std::size_t size_;
  std::vector<double> cells_;
};

/// The pairs' means, which may be NaN, with 1 on the diagonal for each model that has any.
Square mean_matrix(const Agreement& agreement, std::size_t models);

/// Likewise, averaged over those of the buckets in which a pair has a mean.
Square mean_matrix(std::span<const Agreement> buckets, std::size_t models);

/// With its rows and columns in that order.
Square in_order(const Square& matrix, std::span<const std::size_t> order);

struct Distances {
  std::vector<std::size_t> models;    ///< Those that `between` covers, in its order.
  std::vector<std::size_t> left_out;  ///< The others.
  Square between;                     ///< 1 - mean, never NaN.
};

/// Leaves out the model with the most NaN means until none is left, and a model that is then alone.
Distances distances(const Square& means);

}  // namespace rsa
