#include "space/geometry.hpp"

#include <gtest/gtest.h>

#include <utility>

#include "space/gaussian_pair.hpp"
#include "support/spaces.hpp"

namespace rsa::test {
namespace {

TEST(GeometryTable, GivesEachEnumeratorTheNameThatFilesStore) {
  using enum Geometry;
  const std::pair<Geometry, std::string_view> stored[] = {
      {cosine, "cosine"},           {correlation, "correlation"}, {dot, "dot"},
      {euclidean, "euclidean"},     {poincare, "poincare"},       {lorentz, "lorentz"},
      {gaussian, "gaussian"},       {gaussian_el, "gaussian_el"}, {gaussian_kl, "gaussian_kl"},
      {precomputed, "precomputed"}, {similarities, "similarity"}};
  for (const auto& [geometry, name] : stored) {
    EXPECT_EQ(to_string(geometry), name);
    EXPECT_EQ(geometry_named(name), geometry);
  }
}

TEST(GeometryTable, RecastsRowsBeforeTheirFormApplies) {
  EXPECT_DOUBLE_EQ(
      similarity(Geometry::correlation, std::array{1.0, 2.0, 4.0}, std::array{8.0, 6.0, 2.0}), -1);
  // The means are 3 apart, and the deviations 4.
  EXPECT_EQ(similarity(Geometry::gaussian, std::array{0.0, 1.0}, std::array{3.0, 25.0}), -5);
}

TEST(GaussianPairs, AreAsDefinedAtAnyWidthAndUpToTheEndsOfTheirRange) {
  Random random(1);
  for (const std::size_t half : {1, 2, 3, 4, 5, 11, 3000}) {
    for (const double unit : {1.0, 1 / kGaussianRange, kGaussianRange / 4}) {
      Matrix rows = gaussian(2, half, random);
      for (Vector& row : rows) {
        for (double& mean : row) mean *= std::sqrt(unit);
        while (row.size() < 2 * half) row.push_back(unit * (1 + 3 * uniform(random)));
      }
      const Vector& a = rows[0];
      const Vector& b = rows[1];
      const double likelihood = similarity(Geometry::gaussian_el, a, b);
      const double divergence = -similarity(Geometry::gaussian_kl, a, b);
      EXPECT_NEAR(likelihood / log_expected_likelihood(a, b), 1, 1e-13);
      EXPECT_NEAR(divergence / (kl_divergence(a, b) + kl_divergence(b, a)), 1, 1e-13);
      EXPECT_EQ(similarity(Geometry::gaussian_el, b, a), likelihood);
      EXPECT_EQ(similarity(Geometry::gaussian_kl, b, a), -divergence);
      EXPECT_EQ(similarity(Geometry::gaussian_kl, a, a), 0);
    }
  }
  const std::array sharp = {-kGaussianRange, 1 / kGaussianRange};
  const std::array other = {kGaussianRange, 1 / kGaussianRange};
  EXPECT_DOUBLE_EQ(similarity(Geometry::gaussian_el, sharp, other), -1e150);
  EXPECT_DOUBLE_EQ(similarity(Geometry::gaussian_kl, sharp, other), -4e150);
}

}  // namespace
}  // namespace rsa::test
