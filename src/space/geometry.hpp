#pragma once

// The table of geometries. It is plain data, which needs nothing linked.

#include <array>
#include <cmath>
#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "space/cell_form.hpp"

namespace rsa {

/// How a model's rows give the similarity of two words. Greater is always more similar. Each has
/// the row of kGeometries with its number.
enum class Geometry {
  cosine,
  correlation,
  dot,
  euclidean,
  poincare,
  lorentz,
  gaussian,
  gaussian_el,
  gaussian_kl,
  precomputed,
  similarities
};

/// What is done to a row, in float64, before its form applies.
enum class Recast {
  none,
  in_full,     ///< Nothing, but its zeros are filled in.
  less_mean,   ///< Its own mean is subtracted.
  deviations,  ///< The variances in its second half become standard deviations.
};

/// What all of a model's rows must be.
enum class Domain {
  any,
  unit_ball,
  hyperboloid,
  means_and_variances,
  densities,  ///< Likewise, within kGaussianRange, so with no variance of zero.
  dissimilarities,
  similarities
};

struct GeometryTraits {
  std::string_view name;         ///< Frozen: result files and journals store it.
  std::string_view description;  ///< For --help.
  CellForm form;                 ///< An engine may turn `cosine` into `cone`.
  Recast recast = Recast::none;
  Domain domain = Domain::any;
};

inline constexpr auto kGeometries = std::to_array<GeometryTraits>({
    {"cosine", "the angle between two rows", CellForm::cosine},
    {"correlation", "the cosine of rows less their own means", CellForm::cosine, Recast::less_mean},
    {"dot", "the dot product", CellForm::dot},
    {"euclidean", "the straight distance", CellForm::distance},
    {"poincare", "hyperbolic points inside the unit ball", CellForm::poincare, Recast::none,
     Domain::unit_ball},
    {"lorentz", "hyperbolic points with the time coordinate first", CellForm::lorentz, Recast::none,
     Domain::hyperboloid},
    {"gaussian", "means and then variances, by 2-Wasserstein distance", CellForm::distance,
     Recast::deviations, Domain::means_and_variances},
    {"gaussian_el", "the same rows, by log expected likelihood", CellForm::likelihood,
     Recast::in_full, Domain::densities},
    {"gaussian_kl", "the same rows, by symmetrised KL divergence", CellForm::divergence,
     Recast::in_full, Domain::densities},
    {"precomputed", "given dissimilarities: a square, a triangle, a condensed vector or a stack",
     CellForm::given, Recast::none, Domain::dissimilarities},
    {"similarity", "likewise given, but greater is closer", CellForm::given, Recast::none,
     Domain::similarities},
});

constexpr const GeometryTraits& traits_of(Geometry geometry) {
  return kGeometries[static_cast<std::size_t>(geometry)];
}

constexpr std::string_view to_string(Geometry geometry) { return traits_of(geometry).name; }

/// Whether a row's direction is all that counts.
constexpr bool is_angular(Geometry geometry) {
  return traits_of(geometry).form == CellForm::cosine;
}

/// Whether row i holds word i's dissimilarity to each row of the model, and is no vector. An opened
/// model of similarities serves them negated.
constexpr bool is_given(Geometry geometry) { return traits_of(geometry).form == CellForm::given; }
constexpr bool gives_similarities(Geometry geometry) {
  return traits_of(geometry).domain == Domain::similarities;
}

/// Whether multiplying all of a model's numbers alike could change the order of its cells.
constexpr bool needs_its_unit(Geometry geometry) {
  return !is_given(geometry) && traits_of(geometry).domain != Domain::any;
}

constexpr bool is_recast(Geometry geometry) { return traits_of(geometry).recast != Recast::none; }
constexpr bool has_float32_form(Geometry geometry) {
  return traits_of(traits_of(geometry).form).has_float32;
}
constexpr bool zero_is_neutral(Geometry geometry) {
  return traits_of(traits_of(geometry).form).zero_is_neutral;
}
constexpr bool is_curved(Geometry geometry) {
  return traits_of(traits_of(geometry).form).is_curved;
}

/// Applies a geometry's Recast. Results keep their bits, and so each caller its own way to
/// `subtract_mean`.
template <class SubtractMean>
void recast(Geometry geometry, std::span<double> row, SubtractMean subtract_mean) {
  switch (traits_of(geometry).recast) {
    case Recast::none:
    case Recast::in_full:
      break;
    case Recast::less_mean:
      subtract_mean(row);
      break;
    case Recast::deviations:
      for (double& variance : row.subspan(row.size() / 2)) variance = std::sqrt(variance);
      break;
  }
}

/// In any case, and with or without the accent of Poincaré.
std::optional<Geometry> geometry_named(std::string_view spelled);

/// The remedy for a name that is no geometry's.
std::string geometry_choices(std::string_view spelled);

/// Summed from the first number to the last.
double dot(std::span<const double> a, std::span<const double> b);

/// Of one pair of rows, for work too small for an engine. Distances are negated. Not for a given
/// matrix, where it is minus a's number in the column of b's row.
double similarity(Geometry geometry, std::span<const double> a, std::span<const double> b);

}  // namespace rsa
