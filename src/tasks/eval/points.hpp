#pragma once

// Float64 arithmetic on a model's rows. It gives the same bits on every processor.

#include <cstddef>
#include <span>
#include <vector>

#include "math/sparse_product.hpp"
#include "space/model.hpp"

namespace rsa::eval {

/// A model whose wanted rows are selected, and how they compare.
struct Space {
  const Model& model;
  Geometry geometry = Geometry::cosine;

  bool has_cosines() const { return is_angular(geometry); }

  /// Centring would fill in the zeros, so only plain cosines are taken without them.
  bool has_sparse_cosines() const {
    return has_cosines() && !is_recast(geometry) && model.is_sparse();
  }
};

/// As dot(), but several times as fast and with other roundings.
double dot_in_lanes(std::span<const double> a, std::span<const double> b);

/// Reads rows of a space that has cosines as unit vectors. Zero vectors stay zero, and rows of
/// exactly one direction become equal.
void read_directions(const Space& space, std::span<const Row> rows, std::span<double> out);
SparseLists<double> read_sparse_directions(const Space& space, std::span<const Row> rows);

/// The model's similarity of two of its rows. Distances are negated.
double similarity_of(const Space& space, Row a, Row b);

/// The squared distances between the rows, as a square matrix. Where the space has cosines they
/// are those of unit vectors, and for `dot` Euclidean ones. Similarities that are given, or of
/// Gaussians as densities, count as inner products.
std::vector<double> squared_distances(const Space& space, std::span<const Row> rows);

/// About how many bytes that takes.
std::size_t distance_memory(const Space& space, std::size_t rows);

}  // namespace rsa::eval
