#include <cmath>
#include <string>

#include "formats/models/fixture.hpp"

namespace rsa::test {
namespace {

class GeometryTest : public ModelTest {
 protected:
  void expect_accepted(std::string_view bytes) { EXPECT_FALSE(numbers_of(*open(bytes)).empty()); }
};

// The distances of 40 points on a line, with `extra` added to that from w7 to w31.
std::string distances(double extra) {
  std::string text;
  for (int i = 0; i < 40; ++i) {
    text += "w" + std::to_string(i);
    for (int j = 0; j < 40; ++j) {
      const double noise = 1e-5 * ((3 * i + j) % 7);
      text += " " + std::to_string(std::abs(i - j) + noise + (i == 7 && j == 31 ? extra : 0));
    }
    text += "\n";
  }
  return text;
}

TEST_F(GeometryTest, PointsLieInsideTheBall) {
  source.geometry = Geometry::poincare;
  expect_accepted("root 0 0\nleaf 0.9999999 0\n");
  expect_refusal("root 0 0\nleaf 0 -1\n", {"'leaf' (row 2)", "outside", "length is 1\n"});
}

TEST_F(GeometryTest, RowsThatAreNotWantedAreCheckedToo) {
  source.geometry = Geometry::poincare;
  const auto model = open("root 0 0\nleaf 3 4\n");
  EXPECT_THAT(refusal([&] { numbers_of(*model, {0}); }), testing::HasSubstr("'leaf'"));
}

TEST_F(GeometryTest, PointsLieOnTheUpperSheetWithTimeFirst) {
  source.geometry = Geometry::lorentz;
  expect_accepted("root 1 0 0\nleaf 3 2 2\nrounded 1.414 1 0\nfar 5000 3000 4000\n");
  expect_refusal("root 1 0 0\nleaf 2 2 3\n", {"'leaf' (row 2)", "2 instead of 3.74166"});
  expect_refusal("root 1 0 0\nleaf -3 2 2\n", {"'leaf' (row 2)", "-3 instead of 3"});
  expect_refusal("root 1 0 0\nleaf 3.01 2 2\n", {"'leaf' (row 2)", "off the hyperboloid"});
}

TEST_F(GeometryTest, VariancesFollowTheMeansAndAreNotNegative) {
  source.geometry = Geometry::gaussian;
  expect_accepted("cat -1 -2 0 0.5\n");
  expect_refusal("cat -1 -2 0 0.5\ndog 1 2 -0.25 1\n", {"'dog' (row 2)", "variance -0.25"});
  expect_refusal("cat 1 2 3\n", {"3 numbers", "odd"});
}

TEST_F(GeometryTest, DensitiesNeedVariancesAboveZero) {
  for (const Geometry geometry : {Geometry::gaussian_el, Geometry::gaussian_kl}) {
    source.geometry = geometry;
    const std::string name(to_string(geometry));
    expect_accepted("cat -1 0 1e-30 0.5\n");
    expect_refusal("cat -1 -2 1 0.5\ndog 1 2 0 1\n", {"'dog' (row 2)", "variance 0", name});
    expect_refusal("cat -1 -2 -3 0.5\n", {"variance -3", "log-variances", name});
    expect_refusal("cat 1 2 3\n", {"3 numbers", "odd", name});
  }
}

TEST_F(GeometryTest, DissimilaritiesAreSquareAndSymmetricButForRounding) {
  source.geometry = Geometry::precomputed;
  expect_accepted(distances(0));
  expect_accepted("word,cat,dog\ncat,0,0.5\ndog,0.5,0\n");
  expect_refusal(distances(0.01), {"not symmetric", "'w7' (row 8)", "'w31' (row 32)"});
  expect_refusal("cat 0 2 0\ndog 2 0 1\nowl 3 1 0\n", {"0 from 'cat'", "'owl'", "their mean"});
  expect_refusal("cat 0 1 2\ndog 1 0 3\n", {"not square", "2 rows", "3 numbers"});
}

TEST_F(GeometryTest, SimilaritiesDoNotPassForDissimilarities) {
  source.geometry = Geometry::precomputed;
  expect_refusal("cat 1 0.5\ndog 0.5 1\n", {"holds similarities", "geometry=similarity"});
  expect_accepted("cat -1 -0.5\ndog -0.5 -1\n");
}

}  // namespace
}  // namespace rsa::test
