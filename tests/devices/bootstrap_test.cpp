// The bootstrap, on both engines.

#include <gmock/gmock.h>

#include "base/statistics.hpp"
#include "devices/whole_engine_test.hpp"
#include "support/measured.hpp"
#include "support/reference_bootstrap.hpp"

namespace rsa::test {
namespace {

// Given matrices, whose ranks no rounding moves: constant, with a few long ties, with many short
// ones, and with none.
HeldSample tied_and_untied_models(std::size_t words, Random& random) {
  const Matrix points = gaussian(words, 4, random);
  HeldSample sample;
  for (const double levels : {0.0, 1.0, static_cast<double>(words * words) / 20, 1e15}) {
    Matrix distances = reference_similarities(points, Geometry::euclidean);
    for (std::size_t i = 0; i < words; ++i) {
      for (std::size_t j = 0; j < i; ++j) {
        distances[i][j] = distances[j][i] =
            std::round(levels * (uniform(random) - distances[i][j]));
      }
    }
    sample.add(distances, Precision::float64, Geometry::precomputed);
  }
  return sample;
}

void expect_plain_bootstrap(const EngineKind& kind, const HeldSample& sample,
                            std::size_t replicates) {
  StudyShape study = sample.shape();
  study.wanted = {.replicates = replicates, .target = {1}};
  const Measured found = {study, sample.words(), kind.make(study)->compare(sample)};
  const std::size_t models = study.models.size();
  const std::vector<Matrix> squares = sample.similarities();
  Matrix by_pair(models * models);
  std::vector<DrawCount> counts(sample.words());
  for (std::size_t replicate = 0; replicate < replicates; ++replicate) {
    write_resampling(0, replicate, counts);
    const Vector rho = reference_resampled_spearman(squares, counts);
    for (std::size_t pair = 0; pair < rho.size(); ++pair) by_pair[pair].push_back(rho[pair]);
  }
  Vector errors;
  for (const Vector& values : by_pair) errors.push_back(summarise(values).sd);
  EXPECT_LT(worst_difference(found["spearman_se"], errors), 1e-12);

  const PairReplicates& kept = found.comparison.statistics.target_spearman;
  EXPECT_EQ(kept.size(), models - 1);
  for (const auto& [pair, rho] : kept) {
    EXPECT_TRUE(pair.first == 1 || pair.second == 1);
    EXPECT_LT(
        worst_difference({rho.begin(), rho.end()}, by_pair[pair.first * models + pair.second]),
        0x1p-24);
  }
}

}  // namespace

TEST_P(WholeEngine, TheBootstrapEqualsRankingEachResamplingAnew) {
  for (const std::size_t words : {3, 4, 37}) {
    SCOPED_TRACE(words);
    expect_plain_bootstrap(GetParam(), tied_and_untied_models(words, random_), 21);
  }
}

TEST_P(WholeEngine, TheBootstrapSpansSeveralBatchesAndLargeSamples) {
  expect_plain_bootstrap(GetParam(), tied_and_untied_models(6, random_), 300);
  expect_plain_bootstrap(GetParam(), tied_and_untied_models(370, random_), 2);
}

TEST_P(WholeEngine, TheBootstrapIsTheSameInBlocksOfModels) {
  const HeldSample sample = related_models(20, {3, 4, 5, 6, 7}, random_);
  StudyShape study = sample.shape();
  study.wanted = {.replicates = 9, .target = {0, 3}};
  const Measured whole = {study, 20, GetParam().make(study)->compare(sample)};
  study.most_resident = 2;
  const Measured in_blocks = {study, 20, GetParam().make(study)->compare(sample)};
  EXPECT_EQ(in_blocks["spearman_se"], whole["spearman_se"]);
  EXPECT_THAT(whole.comparison.statistics.target_spearman, testing::SizeIs(7));
  EXPECT_EQ(in_blocks.comparison.statistics.target_spearman,
            whole.comparison.statistics.target_spearman);
}

}  // namespace rsa::test
