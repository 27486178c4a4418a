#include "space/geometry.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <numeric>
#include <stdexcept>
#include <vector>

#include "base/utf8.hpp"
#include "base/wording.hpp"
#include "space/gaussian_pair.hpp"

namespace rsa {
namespace {

using Point = std::span<const double>;

double squared_distance(Point a, Point b) {
  return std::inner_product(a.begin(), a.end(), b.begin(), 0.0, std::plus(),
                            [](double x, double y) { return (x - y) * (x - y); });
}

// Keeps the direction, with numbers whose squares neither overflow nor vanish.
void divide_by_largest(std::span<double> row) {
  double largest = 0;
  for (const double x : row) largest = std::max(largest, std::abs(x));
  for (double& x : row) x = largest == 0 ? 0 : x / largest;
}

std::vector<double> recast_copy(Geometry geometry, Point row) {
  std::vector<double> point(row.begin(), row.end());
  if (is_angular(geometry)) divide_by_largest(point);
  recast(geometry, point, [](std::span<double> numbers) {
    const double mean =
        std::reduce(numbers.begin(), numbers.end()) / static_cast<double>(numbers.size());
    for (double& x : numbers) x -= mean;
  });
  return point;
}

double cosine(Point a, Point b) {
  const double squares = dot(a, a) * dot(b, b);
  return squares == 0 ? 0 : dot(a, b) / std::sqrt(squares);
}

}  // namespace

std::optional<Geometry> geometry_named(std::string_view spelled) {
  const std::string name = lowercase(spelled);
  const auto* found =
      std::ranges::find(kGeometries, name == "poincaré" ? "poincare" : name, &GeometryTraits::name);
  if (found == kGeometries.end()) return {};
  return static_cast<Geometry>(found - kGeometries.begin());
}

std::string geometry_choices(std::string_view spelled) {
  std::vector<std::string> known(kGeometries.size());
  std::ranges::transform(kGeometries, known.begin(), &GeometryTraits::name);
  return did_you_mean(lowercase(spelled), known) + "the known ones are " + comma_list(known);
}

double dot(Point a, Point b) { return std::inner_product(a.begin(), a.end(), b.begin(), 0.0); }

double similarity(Geometry geometry, Point a, Point b) {
  const std::vector<double> x = recast_copy(geometry, a);
  const std::vector<double> y = recast_copy(geometry, b);
  a = x;
  b = y;
  switch (traits_of(geometry).form) {
    case CellForm::cosine:
    case CellForm::cone:
      return cosine(a, b);
    case CellForm::dot:
      return dot(a, b);
    case CellForm::distance:
      return -std::sqrt(squared_distance(a, b));
    case CellForm::poincare:
      return -2 * std::asinh(std::sqrt(squared_distance(a, b) / (1 - dot(a, a)) / (1 - dot(b, b))));
    case CellForm::lorentz:
      if (std::ranges::equal(a, b)) return 0;
      return -std::acosh(std::max(1.0, a[0] * b[0] - dot(a.subspan(1), b.subspan(1))));
    case CellForm::likelihood:
    case CellForm::divergence:
      return -gaussians_apart(traits_of(geometry).form, a.data(), b.data(), a.size());
    case CellForm::given:
      break;
  }
  throw std::invalid_argument("two rows of a precomputed matrix give no similarity");
}

}  // namespace rsa
