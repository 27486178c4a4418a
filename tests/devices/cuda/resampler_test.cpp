#include "devices/cuda/resampler.hpp"

#include <map>
#include <numeric>
#include <utility>

#include "devices/cuda/on_gpu.hpp"
#include "support/device_array.hpp"
#include "support/partial_study.hpp"
#include "support/rank_cases.hpp"

namespace rsa::test {
namespace {

PairSums plain_weighted_sums(std::vector<std::vector<std::int32_t>> ranks,
                             std::span<const DrawCount> counts) {
  std::vector<std::int32_t> weights;
  for (std::size_t i = 0; i < counts.size(); ++i) {
    for (std::size_t j = i + 1; j < counts.size(); ++j) weights.push_back(counts[i] * counts[j]);
  }
  for (std::vector<std::int32_t>& own : ranks) {
    std::map<std::int32_t, std::int32_t> by_rank;  // The weight, and then the weighted rank.
    for (std::size_t cell = 0; cell < own.size(); ++cell) by_rank[own[cell]] += weights[cell];
    std::int32_t below = 0;
    std::int32_t above = std::reduce(weights.begin(), weights.end());
    for (auto& [rank, number] : by_rank) {
      above -= number;
      const std::int32_t weight = std::exchange(number, below - above);
      below += weight;
    }
    for (std::int32_t& rank : own) rank = by_rank[rank];
  }
  PairSums sums(ranks.size());
  for (std::size_t a = 0; a < ranks.size(); ++a) {
    for (std::size_t b = a; b < ranks.size(); ++b) {
      for (std::size_t cell = 0; cell < weights.size(); ++cell) {
        sums.at(a, b) += WideSum{weights[cell]} * ranks[a][cell] * ranks[b][cell];
      }
    }
  }
  return sums;
}

class Resampling : public OnGpuTest {
 protected:
  // The models go through every distribution of ties. `draw` gives a word's count.
  template <class Draw>
  void expect_exact_sums(std::size_t models, std::size_t words, std::size_t replicates, Draw draw,
                         std::size_t most_per_launch = 1 << 22) {
    std::vector<std::vector<std::int32_t>> ranks;
    std::vector<std::int32_t> table;
    for (std::size_t model = 0; model < models; ++model) {
      const Distribution distribution = distributions()[model % distributions().size()];
      ranks.push_back(reference_ranks(distribution.values<double>(cell_count(words), random_)));
      table.insert(table.end(), ranks.back().begin(), ranks.back().end());
    }
    std::vector<DrawCount> counts(replicates * words);
    for (DrawCount& count : counts) count = static_cast<DrawCount>(draw());

    // It has room for larger samples than this.
    const StudyShape study{.max_words = words + 3,
                           .models = std::vector<ModelShape>(models),
                           .wanted = {.replicates = replicates}};
    const DeviceArray on_card(table);
    OnDevice<gpu::Resampler> resampler(study, most_per_launch);
    resampler->begin({on_card.data(), cell_count(words), models, words}, nullptr);
    const std::vector<PairSums> found = resampler->sums(counts, nullptr);
    ASSERT_EQ(found.size(), replicates);
    for (std::size_t i = 0; i < replicates; ++i) {
      EXPECT_TRUE(found[i] ==
                  plain_weighted_sums(ranks, std::span(counts).subspan(i * words, words)))
          << words << " words, replicate " << i;
    }
  }
};

TEST_F(Resampling, SumsAreExactWithTiesOfAnyLength) {
  // Less than a stretch; whole stretches; several blocks of them, and of cells.
  for (const std::size_t words : {3, 32, 33, 70}) {
    expect_exact_sums(9, words, 3, [&] { return random_() % 4; });
  }
}

TEST_F(Resampling, TakesSeveralTilesOfModelsAndLaunchesOfBands) {
  expect_exact_sums(
      35, 12, 21, [&] { return random_() % 3; }, cell_count(15) * 2 * 35);
}

TEST_F(Resampling, SumsUpMoreStretchesThanABlockTakesAtOnce) {
  expect_exact_sums(2, 190, 1, [&] { return random_() % 3; });
}

// These weigh as much as samples of 5,000 and of 30,000 words do.
TEST_F(Resampling, HeavyWeightsTakeMoreDigits) {
  expect_exact_sums(4, 40, 2, [&] { return 120 + random_() % 9; });
  expect_exact_sums(4, 128, 2, [&] { return 255 - random_() % 9; });
}

class PartialOnGpu : public OnGpuTest, protected PartialModels {};

TEST_F(PartialOnGpu, GivesEveryMeasureAsIfTheCommonWordsWereTheSample) {
  options.device = "cuda";
  options.threads = 1;
  options.measures = {"pearson,kendall,knn,linear_cka,procrustes"};
  options.neighbours = 3;
  options.per_word = true;
  options.control = "m2";
  expect_pairs_as_if_alone(study());
}

TEST_F(PartialOnGpu, TakesOneOtherModelAndOneWithoutWords) {
  for (std::string& word : models[4].words) word += "x";
  options.measures = {"kendall,knn,cka,linear_cka"};
  options.per_word = true;
  options.permutations = 3;
  options.bootstrap = 9;
  const Result on_host = study({0, 1, 4});
  options.device = "cuda";
  const Result on_card = study({0, 1, 4});
  for (const std::string& name : stored_measures(on_host.method)) {
    EXPECT_THAT(values_in(on_card.buckets[0], name),
                testing::Pointwise(testing::NanSensitiveDoubleNear(1e-6),
                                   values_in(on_host.buckets[0], name)))
        << name;
  }
}

}  // namespace
}  // namespace rsa::test
