// What is particular to the measures of rows on a card. Their values are tested with the CPU's.

#include "on_gpu.hpp"
#include "support/matrix_sample.hpp"
#include "support/row_spaces.hpp"

namespace rsa::test {
namespace {

class RowsOnGpu : public OnGpuTest {
 protected:
  RowsOnGpu() {
    sample_.add(thinned(gaussian(kWords, 600, random_), random_));  // It travels without its zeros.
    sample_.add_sparse(thinned(gaussian(kWords, 600, random_), random_));
    sample_.add_sparse(thinned(gaussian(kWords, 12, random_), random_));
  }

  static void expect_same_bits(const Comparison& found, const Comparison& expected) {
    const RowStatistics& rows = expected.statistics.rows;
    EXPECT_GT(rows.nuclear_norms.at(1), 0);
    EXPECT_EQ(found.statistics.rows.gram_products, rows.gram_products);
    EXPECT_EQ(found.statistics.rows.hollow_products, rows.hollow_products);
    EXPECT_EQ(found.statistics.rows.nuclear_norms, rows.nuclear_norms);
    EXPECT_EQ(found.statistics.rows.canonical_means, rows.canonical_means);
  }

  Comparison plainly(const HeldSample& sample) {
    return engine_for(wanting_rows(sample.shape()))->compare(sample);
  }

  static constexpr std::size_t kWords = 24;
  HeldSample sample_ = related_models(kWords, {5, 20}, random_);
};

// A MatrixSample refuses to give the host a row.
TEST_F(RowsOnGpu, StayOnTheCardAndGiveTheSameBitsFromAnywhere) {
  const Comparison expected = plainly(sample_);
  for (const auto place : {MatrixSample::Place::host, MatrixSample::Place::card}) {
    const MatrixSample matrices(sample_, place);
    expect_same_bits(engine_for(wanting_rows(matrices.shape()))->compare(matrices), expected);
  }
}

TEST_F(RowsOnGpu, DoNotDependOnBatchesOfPairs) {
  expect_same_bits(engine_for(wanting_rows(sample_.shape()), {.batch_bytes = 0})->compare(sample_),
                   plainly(sample_));
}

TEST_F(RowsOnGpu, DoNotDependOnTheSamplesThatGoTogether) {
  const HeldSample first = related_models(kWords, {5, 20}, random_);
  const HeldSample second = related_models(kWords, {5, 20}, random_);
  const std::array<const SampleRows*, 2> both = {&first, &second};
  const std::vector<Comparison> found =
      engine_for(wanting_rows(first.shape()), {.samples = 2})->compare_together(both);
  expect_same_bits(found[0], plainly(first));
  expect_same_bits(found[1], plainly(second));
}

TEST_F(RowsOnGpu, TakeAMillionSparseColumnsInLittleMemory) {
  const Matrix rows = thinned(gaussian(6, 8, random_), random_);
  Matrix spread(rows.size(), Vector(1'000'000));
  for (std::size_t word = 0; word < rows.size(); ++word) {
    for (std::size_t k = 0; k < 8; ++k) spread[word][125'000 * k] = rows[word][k];
  }
  HeldSample sample;
  sample.add(rows);
  sample.add_sparse(spread);
  const StudyShape study = wanting_rows(sample.shape());
  const Measured found{study, rows.size(),
                       engine_for(study, {.memory = 40 * kMiB})->compare(sample)};
  for (const RowMeasure& measure : kRowMeasures) {
    EXPECT_NEAR(found[measure.name][1], 1, 1e-6) << measure.name;
  }
}

}  // namespace
}  // namespace rsa::test
