// The measures beyond Spearman's rho, on both engines.

#include <algorithm>
#include <cmath>
#include <map>

#include "compare/mantel.hpp"
#include "devices/whole_engine_test.hpp"
#include "support/measured.hpp"
#include "support/reference_measures.hpp"

namespace rsa::test {
namespace {

const WantedStatistics kEverything{
    .levels = true, .concordance = true, .neighbours = 2, .permutations = 11, .per_word = true};

Measured measure(const EngineKind& kind, const HeldSample& sample, const WantedStatistics& wanted) {
  StudyShape study = sample.shape();
  study.wanted = wanted;
  return {study, sample.words(), kind.make(study)->compare(sample)};
}

double worst_of_all(const Measured& a, const Measured& b) {
  return std::max({worst_difference(a["pearson"], b["pearson"]),
                   worst_difference(a["kendall"], b["kendall"]),
                   worst_difference(a["cka"], b["cka"]), worst_difference(a["knn"], b["knn"]),
                   worst_difference(a["spearman_p"], b["spearman_p"]),
                   worst_difference(a.word_spearman(), b.word_spearman())});
}

// Plain, unrelated, tied in several ways, and constant.
HeldSample assorted_models(std::size_t words, Random& random) {
  HeldSample sample = related_models(words, {5, 20}, random);
  sample.add(gaussian(words, 4, random));
  Matrix rows = sample.rows(1);
  distort::whole_numbers(rows, random);
  sample.add(rows, Precision::float32, Geometry::euclidean);
  rows = sample.rows(0);
  for (std::size_t word = 2; word < words; word += 3) rows[word] = word % 2 ? rows[0] : Vector(5);
  sample.add(rows);
  sample.add(Matrix(words, rows[0]));
  return sample;
}

}  // namespace

TEST_P(WholeEngine, EveryMeasureFollowsItsDefinition) {
  for (const std::size_t words : {3, 4, 18, 50}) {
    SCOPED_TRACE(words);
    const HeldSample sample = assorted_models(words, random_);
    const std::vector<Matrix> squares = sample.similarities();
    const Measured found = measure(GetParam(), sample, kEverything);
    const auto knn = [](const Matrix& a, const Matrix& b) { return reference_knn(a, b, 2); };
    EXPECT_LT(worst_difference(found["pearson"], all_pairs(squares, reference_pearson)), 1e-7);
    EXPECT_LT(worst_difference(found["cka"], all_pairs(squares, reference_cka)), 1e-7);
    EXPECT_LT(worst_difference(found["kendall"], all_pairs(squares, reference_kendall)), 1e-15);
    EXPECT_EQ(found["knn"], all_pairs(squares, knn));
    EXPECT_EQ(worst_difference(found["spearman_p"], reference_p(squares, 11)), 0);
    EXPECT_LT(worst_difference(found.word_spearman(), reference_word_spearman(squares)), 1e-7);
  }
}

TEST_P(WholeEngine, MeasuresSpanSeveralTilesOfWords) {
  HeldSample sample;
  for (int model = 0; model < 3; ++model) {
    sample.add(gaussian(290, 3, random_), Precision::float64, Geometry::euclidean);
  }
  const std::vector<Matrix> squares = sample.similarities();
  const Measured found =
      measure(GetParam(), sample, {.neighbours = 40, .permutations = 10, .per_word = true});
  const auto knn = [](const Matrix& a, const Matrix& b) { return reference_knn(a, b, 40); };
  EXPECT_EQ(found["knn"], all_pairs(squares, knn));
  EXPECT_EQ(worst_difference(found["spearman_p"], reference_p(squares, 10)), 0);
  EXPECT_LT(worst_difference(found.word_spearman(), reference_word_spearman(squares)), 1e-7);
}

TEST_P(WholeEngine, PermutationsSpanSeveralBatchesAndTilesOfModels) {
  HeldSample sample;
  for (int model = 0; model < 11; ++model) sample.add(gaussian(7, 3, random_));
  EXPECT_EQ(worst_difference(measure(GetParam(), sample, {.permutations = 263})["spearman_p"],
                             reference_p(sample.similarities(), 263)),
            0);
}

TEST_P(WholeEngine, MeasuresAreTheSameInBlocksOfModelsAndWithAControl) {
  HeldSample sample = assorted_models(12, random_);
  const Measured plain = measure(GetParam(), sample, kEverything);
  sample.add(gaussian(12, 3, random_));
  StudyShape study = sample.shape();
  study.max_words += 5;
  study.wanted = kEverything;
  study.ends_with_control = true;
  for (const std::size_t resident : {2, 4, 7}) {
    study.most_resident = resident;
    EXPECT_EQ(worst_of_all({study, 12, GetParam().make(study)->compare(sample)}, plain), 0);
  }
}

TEST_P(WholeEngine, OneModelHasNoPairsToMeasure) {
  const Measured found = measure(GetParam(), related_models(9, {4}, random_), kEverything);
  for (const Vector& self : {found["pearson"], found["kendall"], found["cka"], found["knn"]}) {
    EXPECT_EQ(self, Vector{1});
  }
  EXPECT_TRUE(found.word_spearman().empty());
}

TEST(Permutations, AreUniformAndNeverChange) {
  std::map<std::vector<WordIndex>, int> counts;
  std::vector<WordIndex> order(4);
  for (std::size_t number = 0; number < 24'000; ++number) {
    write_permutation(number % 2, number / 2, order);
    ++counts[order];
  }
  EXPECT_EQ(counts.size(), 24);
  for (const auto& [permutation, count] : counts) EXPECT_NEAR(count, 1000, 130);

  order.resize(8);
  write_permutation(7, 3, order);
  EXPECT_EQ(order, (std::vector<WordIndex>{1, 5, 6, 4, 0, 7, 3, 2}));
}

}  // namespace rsa::test
