#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "base/buffer.hpp"
#include "compare/sample_rows.hpp"
#include "math/dense_rows.hpp"

namespace rsa::cpu {

/// A sample's rows in one model, less each column's mean, in a unit that keeps their powers finite.
struct CentredModel {
  /// The rows or, if they have more numbers than there are words, their Gram matrix on and above
  /// its diagonal.
  DenseRows numbers;
  bool is_gram = false;
  std::vector<double> squares;  ///< Each row's squared length.

  /// So it is if the rows are all equal, and for a given matrix.
  bool is_empty() const { return squares.empty(); }
};

/// Some of a study's models in one sample, each by its place among them.
struct SampleModels {
  const SampleRows& sample;
  std::span<const ModelShape> shapes;  ///< Of all the study's.
  std::span<const std::size_t> models;

  std::size_t size() const { return models.size(); }
  CentredModel read_centred(std::size_t place) const;

  /// Cuts numbers_for(dim) for each model out of the buffer.
  template <class T, class Count>
  std::vector<std::span<T>> rooms(Buffer& buffer, Count numbers_for) const {
    const auto numbers = [&](std::size_t model) -> std::size_t {
      return is_given(shapes[model].geometry) ? 0 : numbers_for(shapes[model].dim);
    };
    std::size_t total = 0;
    for (const std::size_t model : models) total += numbers(model);
    std::span<T> rest = buffer.take<T>(total);
    std::vector<std::span<T>> parts;
    for (const std::size_t model : models) {
      parts.push_back(rest.first(numbers(model)));
      rest = rest.subspan(numbers(model));
    }
    return parts;
  }
};

/// The bytes that read_centred() takes meanwhile, beside what it gives.
std::size_t centring_memory(const ModelShape& shape, std::size_t words);

}  // namespace rsa::cpu
