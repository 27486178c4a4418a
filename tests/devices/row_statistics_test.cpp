#include "devices/cpu/row_statistics.hpp"

#include <gmock/gmock.h>
#include <hwy/targets.h>

#include <numeric>

#include "base/parallel.hpp"
#include "compare/measures/table.hpp"
#include "devices/workers.hpp"
#include "math/tridiagonal.hpp"
#include "support/files.hpp"
#include "support/row_spaces.hpp"

namespace rsa::test {
namespace {

RowStatistics statistics_of(const SampleRows& sample, const StudyShape& study) {
  std::vector<std::size_t> all(study.models.size());
  std::iota(all.begin(), all.end(), 0);
  Buffer spare;
  return cpu::row_statistics(sample, study, all, spare);
}

StudyShape wanting(StudyShape shape, const char* measure) {
  shape.wanted = statistics_for({.measures = {measure}});
  return shape;
}

TEST(RowMeasures, HaveTheSameBitsWhateverTheThreadsAndProcessor) {
  Random random(10);
  for (const HeldSample& sample :
       {related_models(100, {7, 40, 105}, random), related_models(260, {7, 70}, random)}) {
    const StudyShape study = wanting_rows(sample.shape());
    RowStatistics shared;
    RowStatistics alone;
    with_threads(4, [&] { shared = statistics_of(sample, study); });
    if ((hwy::SupportedTargets() & HWY_AVX2) != 0) hwy::SetSupportedTargetsForTest(HWY_AVX2);
    with_threads(1, [&] { alone = statistics_of(sample, study); });
    hwy::SetSupportedTargetsForTest(0);
    EXPECT_EQ(alone.gram_products, shared.gram_products);
    EXPECT_EQ(alone.hollow_products, shared.hollow_products);
    EXPECT_EQ(alone.nuclear_norms, shared.nuclear_norms);
    EXPECT_EQ(alone.canonical_means, shared.canonical_means);
  }
}

TEST(RowMeasures, CountAgainstTheMemoryLimit) {
  const StudyShape plain{1000, std::vector<ModelShape>(27, {300})};
  const StudyShape shape = wanting(plain, "procrustes");
  constexpr std::size_t kRows = std::size_t{27} * 1000 * 300 * sizeof(float);
  EXPECT_GT(Workers("cpu", shape, {1, 20 * kRows, 1}).host_memory(),
            Workers("cpu", plain, {1, 20 * kRows, 1}).host_memory() + kRows);
  EXPECT_LE(Workers("cpu", shape, {64, 6 * kRows, 100}).host_memory(), 6 * kRows);
  EXPECT_LE(Workers("cpu", shape, {1, 2 * kRows, 1}).host_memory(), 2 * kRows);  // In blocks.
  EXPECT_THAT(refusal([&] {
                Workers("cpu", shape, {1, kRows / 2, 1});
              }),
              testing::HasSubstr("--memory"));
}

TEST(QuickEigensystem, TakesAnySizeWithEqualAndZeroValues) {
  Random random(11);
  for (const std::size_t size : {1, 2, 3, 4, 5, 8, 19}) {
    Matrix axes = orthogonalised(gaussian(size, size, random));
    Vector values(size);
    DenseRows matrix(size, size);
    for (std::size_t k = 0; k < size; ++k) {
      axes[k] = unit(axes[k]);
      values[k] = 2 - std::floor(static_cast<double>(k) / 3);
      for (std::size_t i = 0; i < size; ++i) {
        for (std::size_t j = i; j < size; ++j) matrix[i][j] += values[k] * axes[k][i] * axes[k][j];
      }
    }
    const EigenSystem system = quick_eigensystem(matrix, [] {});
    EXPECT_THAT(system.values, testing::Pointwise(testing::DoubleNear(1e-11), values));
    EXPECT_EQ(quick_eigenvalues(matrix, [] {}), system.values);
    for (std::size_t i = 0; i < size; ++i) {
      for (std::size_t j = 0; j < size; ++j) {
        EXPECT_NEAR(quick_dot(system.vectors[i], system.vectors[j]), i == j ? 1 : 0, 1e-13);
        if (values[i] != values[j]) {
          EXPECT_NEAR(quick_dot(system.vectors[i], axes[j]), 0, 1e-11);
        }
      }
    }
  }
}

TEST(SumOfRoots, SaysHowFarItCanBeOff) {
  const auto of = [](double own, double shared) {
    DenseRows matrix(9, 9);
    std::ranges::fill(matrix.numbers(), shared);
    for (std::size_t i = 0; i < 9; ++i) matrix[i][i] += own;
    return sum_of_roots(matrix, [] {});
  };
  EXPECT_NEAR(of(16, 1).sum, 5 + 8 * 4, 1e-10);
  EXPECT_LT(of(16, 1).error, 1e-10);
  EXPECT_NEAR(of(0, 1).sum, 3, of(0, 1).error);
  EXPECT_LT(of(0, 1).error, 1e-5);
  EXPECT_EQ(of(0, 0).sum, 0);
  EXPECT_THAT(of(-0.1, 1).error, testing::IsNan());
}

TEST(RowMeasures, HeedAStopAfterTheirLastRead) {
  struct : SampleRows {
    std::size_t words() const override { return 4; }
    void read(std::size_t, std::size_t, std::span<float>) const override {}
    void read(std::size_t, std::size_t, std::span<double> rows) const override { rows[0] = 1; }
    void read_sparse(std::size_t, std::size_t, std::span<SparseRow>) const override {}
    void heed_stop() const override { throw RunError("stopped"); }
  } sample;
  for (const RowMeasure& measure : kRowMeasures) {
    EXPECT_THROW(statistics_of(sample, wanting({4, {{2}, {3}}}, measure.name)), RunError);
  }
}

}  // namespace
}  // namespace rsa::test
