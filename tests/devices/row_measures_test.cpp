// The measures of rows, on any engine.

#include <gmock/gmock.h>

#include "support/row_spaces.hpp"
#include "whole_engine_test.hpp"

namespace rsa::test {
namespace {

Measured rows_measured(const EngineKind& kind, const HeldSample& sample) {
  const StudyShape study = wanting_rows(sample.shape());
  return {study, sample.words(), kind.make(study)->compare(sample)};
}

void expect_as_defined(const EngineKind& kind, const HeldSample& sample, double tolerance = 1e-6) {
  const Measured found = rows_measured(kind, sample);
  for (const RowMeasure& measure : kRowMeasures) {
    EXPECT_THAT(found[measure.name], testing::Pointwise(testing::DoubleNear(tolerance),
                                                        reference_values(sample, measure)))
        << measure.name;
  }
}

TEST_P(WholeEngine, RowMeasuresAreAsDefinedWhateverTheGeometry) {
  Random random(1);
  const Matrix meanings = gaussian(201, 5, random);
  HeldSample sample;
  sample.add(view_of(meanings, 1, random));
  sample.add(view_of(meanings, 14, random), Precision::float64, Geometry::correlation);
  sample.add_sparse(thinned(view_of(meanings, 23, random), random), Geometry::euclidean);
  expect_as_defined(GetParam(), sample, 1e-10);
}

TEST_P(WholeEngine, RowMeasuresTakeMoreDimensionsThanWordsDownToFourWords) {
  Random random(2);
  for (const std::size_t words : {4, 5, 22}) {
    const Matrix meanings = gaussian(words, 5, random);
    HeldSample sample;
    for (const std::size_t dim : {words - 1, words, words + 9}) {
      sample.add(view_of(meanings, dim, random));
    }
    sample.add_sparse(thinned(view_of(meanings, 40, random), random));
    expect_as_defined(GetParam(), sample);
  }
}

// Columns of zeros change nothing but the way taken.
TEST_P(WholeEngine, RowMeasuresAreTheSameByTheGramMatrixOverSeveralStrips) {
  Random random(3);
  const Matrix meanings = gaussian(110, 5, random);
  Matrix rows = thinned(view_of(meanings, 100, random), random);
  HeldSample sample;
  sample.add(view_of(meanings, 9, random));
  sample.add(rows);
  for (Vector& row : rows) row.insert(row.begin() + 50, 300, 0.0);
  sample.add(rows);
  sample.add_sparse(rows);
  const Measured found = rows_measured(GetParam(), sample);
  for (const RowMeasure& measure : kRowMeasures) {
    const Vector values = found[measure.name];
    for (const std::size_t wide : {2, 3}) {
      EXPECT_NEAR(values[wide], values[1], 1e-6) << measure.name;
      EXPECT_NEAR(values[4 + wide], 1, 1e-6) << measure.name;
    }
  }
}

TEST_P(WholeEngine, RowMeasuresKeepTheirDigitsBesideAHugeDimensionOrOffset) {
  Random random(4);
  for (const auto& [factor, offset] : {std::pair(1e4, 0.0), {1e8, 0.0}, {1.0, 1e7}}) {
    expect_as_defined(GetParam(), with_an_odd_column(20, factor, offset, random));
  }
}

// Squared, each of the many small singular values would be lost beside the great one.
TEST_P(WholeEngine, ProcrustesKeepsTinySingularValues) {
  Random random(5);
  Matrix rows = gaussian(130, 120, random);
  for (Vector& row : rows) row[0] *= 1e4;
  HeldSample sample;
  sample.add(rows, Precision::float64);
  sample.add(all_dots(rows,
                      [&] {
                        Matrix axes = orthogonalised(gaussian(120, 120, random));
                        for (Vector& axis : axes) axis = unit(axis);
                        return axes;
                      }()),
             Precision::float64);
  EXPECT_NEAR(rows_measured(GetParam(), sample)["procrustes"][1], 1, 1e-11);
}

TEST_P(WholeEngine, RowMeasuresTakeModelsOfLowRank) {
  Random random(6);
  expect_as_defined(GetParam(), of_low_rank(24, random));
}

TEST_P(WholeEngine, RowMeasuresDoNotDependOnTheUnit) {
  Random random(7);
  for (const std::size_t dim : {6, 20}) {
    const Matrix rows = gaussian(12, dim, random);
    HeldSample sample;
    for (const double factor : {1.0, 1e-300, 1e307}) {
      Matrix scaled = rows;
      for (Vector& row : scaled) {
        for (double& x : row) x *= factor;
        row.push_back(0.1);
      }
      sample.add(scaled, Precision::float64);
    }
    const Measured found = rows_measured(GetParam(), sample);
    for (const RowMeasure& measure : kRowMeasures) {
      EXPECT_THAT(found[measure.name], testing::Each(testing::DoubleNear(1, 1e-7)));
    }
  }
}

TEST_P(WholeEngine, RowMeasuresAreUndefinedForAConstantModelAndAGivenMatrix) {
  Random random(8);
  HeldSample sample;
  sample.add(gaussian(7, 3, random));
  sample.add(Matrix(7, Vector(3, 0.1)), Precision::float64);
  sample.add(Matrix(7, Vector(30, 0.1)));
  sample.add_sparse(Matrix(7, Vector(30, 0.1)));
  sample.add_sparse(Matrix(7, Vector(30, 0)));
  sample.add(gaussian(7, 7, random), Precision::float64, Geometry::precomputed);
  const Measured found = rows_measured(GetParam(), sample);
  for (const RowMeasure& measure : kRowMeasures) {
    const Vector values = found[measure.name];
    EXPECT_EQ(values[0], 1);
    EXPECT_THAT(Vector(values.begin() + 1, values.end()), testing::Each(testing::IsNan()));
  }
}

TEST_P(WholeEngine, DebiasingLeavesNothingOfThreeWordsOrOfOneOddWord) {
  Random random(9);
  const HeldSample three = related_models(3, {2, 8}, random);
  const Measured found = rows_measured(GetParam(), three);
  EXPECT_THAT(found["debiased_cka"], testing::Each(testing::IsNan()));
  EXPECT_NEAR(found["linear_cka"][1], reference_linear_cka(three.rows(0), three.rows(1)), 1e-12);

  Matrix rows(50, Vector(4, 0.3));
  rows[17] = gaussian(1, 4, random)[0];
  HeldSample sample = related_models(50, {5}, random);
  sample.add(rows);
  EXPECT_THAT(rows_measured(GetParam(), sample)["debiased_cka"],
              testing::ElementsAre(1, testing::IsNan(), testing::IsNan(), testing::IsNan()));
}

// From this many words on the CPU multiplies in float32, where a sum's equal terms all round alike.
TEST_P(WholeEngine, RowMeasuresOfManyWordsTakeRepeatedNumbersAndOutliers) {
  constexpr std::size_t kWords = 310;
  const Matrix meanings = gaussian(kWords, 3, random_);
  HeldSample sample;
  for (const std::size_t distinct : {2, 30}) {
    Matrix repeated = view_of(meanings, 5, random_);
    std::fill(repeated.begin() + static_cast<std::ptrdiff_t>(distinct), repeated.end(),
              Vector(5, 0.3));
    sample.add(repeated);
  }
  Matrix outlying = view_of(meanings, 4, random_);
  for (double& x : outlying[0]) x *= 1e4;
  sample.add(outlying);
  Matrix huge = view_of(meanings, 6, random_);
  for (Vector& row : huge) row[0] *= 3e3;
  sample.add(huge);
  expect_as_defined(GetParam(), sample);
}

TEST_P(WholeEngine, RowMeasuresHaveTheirKnownValuesWhereVariancesFallSlowlyOrFast) {
  for (const double decay : {0.97, 0.6}) {
    const KnownPair pair(260, 40, decay);
    const Measured found = rows_measured(GetParam(), pair.sample(40, 70));
    EXPECT_NEAR(found["linear_cka"][1], pair.linear_cka(), 1e-6);
    EXPECT_NEAR(found["procrustes"][1], pair.procrustes(), 1e-6);
    EXPECT_NEAR(found["svcca"][1], pair.svcca(), 1e-6);
  }
}

TEST_P(WholeEngine, OneHotRowsHaveNoLeadingComponents) {
  constexpr std::size_t kWords = 110;
  Matrix one_hot(kWords, Vector(kWords + 5));
  for (std::size_t word = 0; word < kWords; ++word) one_hot[word][word] = 1;
  HeldSample sample = related_models(kWords, {4}, random_);
  sample.add_sparse(one_hot);
  const Measured found = rows_measured(GetParam(), sample);
  EXPECT_THAT(found.comparison.statistics.rows.has_close_lead, testing::ElementsAre(false, true));
  EXPECT_THAT(found["debiased_cka"][1], testing::IsNan());
  EXPECT_NEAR(found["procrustes"][1], reference_procrustes(sample.rows(0), one_hot), 1e-6);
}

TEST_P(WholeEngine, RowMeasuresKeepTheirBitsInBlocksOfModelsAndEachAlone) {
  HeldSample sample = related_models(36, {34, 3, 40, 9}, random_);
  sample.add(Matrix(36, Vector(3, 0.5)));
  sample.add_sparse(thinned(gaussian(36, 50, random_), random_));
  const RowStatistics all = rows_measured(GetParam(), sample).comparison.statistics.rows;
  const auto alone = [&](bool WantedStatistics::*statistic) {
    StudyShape study = sample.shape();
    study.most_resident = 4;
    study.wanted.*statistic = true;
    return GetParam().make(study)->compare(sample).statistics.rows;
  };
  const RowStatistics grams = alone(&WantedStatistics::gram_products);
  EXPECT_EQ(grams.gram_products, all.gram_products);
  EXPECT_EQ(grams.hollow_products, all.hollow_products);
  EXPECT_EQ(alone(&WantedStatistics::nuclear_norms).nuclear_norms, all.nuclear_norms);
  const RowStatistics leading = alone(&WantedStatistics::canonical_means);
  EXPECT_EQ(leading.canonical_means, all.canonical_means);
  EXPECT_EQ(leading.has_close_lead, all.has_close_lead);
}

}  // namespace
}  // namespace rsa::test
