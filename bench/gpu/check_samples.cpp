#include <algorithm>
#include <cmath>
#include <cstdio>

#include "checks.hpp"
#include "compare/concordance.hpp"
#include "devices/cuda/gpu_engine.hpp"
#include "support/matrix_sample.hpp"
#include "support/measured.hpp"
#include "support/reference_bootstrap.hpp"
#include "support/reference_measures.hpp"
#include "workloads.hpp"

namespace rsa::bench {
namespace {

using test::all_pairs;
using test::MatrixSample;
using test::worst_difference;

constexpr double kPromised = 1e-6;

Comparison compare(const StudyShape& study, const SampleRows& sample) {
  return gpu::make_engines(study, 1, {})[0]->compare(sample);
}

// The same on every card, and in a simulator.
unsigned bits_of(const PairSums& sums) {
  return static_cast<unsigned>(sums.at(0, 1) + 3 * sums.at(0, 2) + 5 * sums.at(1, 2));
}

bool check_hard_models(std::size_t words) {
  std::printf("%-28s %12s %10s %10s %10s %9s  %s\n", "models", "error in rho", "in r", "in CKA",
              "in float64", "bits", "rows on the card");
  std::vector<test::HardSpace> spaces = test::hard_spaces();
  std::ranges::copy(test::spaces_of_other_geometries(), std::back_inserter(spaces));
  bool passed = true;
  for (const test::HardSpace& space : spaces) {
    Random random(words);
    const HeldSample sample = space.sample(words, random);
    StudyShape study = sample.shape();
    study.wanted = {.levels = true};
    const auto engines = gpu::make_engines(study, 1, {});
    const test::Measured found{study, words, engines[0]->compare(sample)};
    const std::vector<test::Matrix> squares = sample.similarities();
    const double rho = worst_difference(found["spearman"], sample.reference());
    const double r =
        worst_difference(found["pearson"], all_pairs(squares, test::reference_pearson));
    const double cka = worst_difference(found["cka"], all_pairs(squares, test::reference_cka));
    const MatrixSample on_card(sample, MatrixSample::Place::card);
    const bool same = compare(on_card.shape(), on_card).sums == found.comparison.sums;
    const bool right = std::max({rho, r, cka}) < kPromised && same;
    std::printf("%-28s %12.1e %10.1e %10.1e %5zu of 3  %08x  %s%s\n", space.name, rho, r, cka,
                engines[0]->times().float64_rsms, bits_of(found.comparison.sums),
                same ? "the same" : "other bits", right ? "" : "  FAILED");
    passed = passed && right;
  }
  return passed;
}

bool report(const char* name, double error) {
  std::printf("%-28s %12.1e%s\n", name, error, error < kPromised ? "" : "  FAILED");
  return error < kPromised;
}

// Given matrices, whose ranks are exact: one without ties, and others with ever longer ones.
bool check_bootstrap(const char* name, std::size_t words, std::size_t models,
                     std::size_t replicates) {
  Random random(words);
  const test::Matrix near =
      test::reference_similarities(test::gaussian(words, 4, random), Geometry::euclidean);
  HeldSample sample;
  for (std::size_t model = 0; model < models; ++model) {
    const double levels = model == 0 ? 1e12 : std::exp2(models - model);
    test::Matrix apart(words, test::Vector(words));
    for (std::size_t i = 0; i < words; ++i) {
      for (std::size_t j = 0; j < i; ++j) {
        apart[i][j] = apart[j][i] = std::round(levels * (test::uniform(random) - near[i][j]));
      }
    }
    sample.add(apart, Precision::float64, Geometry::precomputed);
  }
  StudyShape study = sample.shape();
  study.wanted = {.replicates = replicates, .target = {0, models - 1}};
  const PairReplicates found = compare(study, sample).statistics.target_spearman;

  std::vector<DrawCount> counts(words);
  sample.resample(replicates - 1, counts);
  const test::Vector rho = test::reference_resampled_spearman(sample.similarities(), counts);
  test::Vector last;
  test::Vector expected;
  for (const auto& [pair, values] : found) {
    last.push_back(values.at(replicates - 1));
    expected.push_back(rho[pair.first * models + pair.second]);
  }
  return report(name, found.empty() ? 1 : worst_difference(last, expected));
}

// The models are unrelated, so that p varies, and take float64, so that their ranks are exact.
bool check_further_statistics(std::size_t words) {
  constexpr std::size_t kModels = 3;
  constexpr std::size_t kNeighbours = 10;
  constexpr std::size_t kPermutations = 9;
  Random random(words);
  HeldSample sample;
  for (std::size_t model = 0; model < kModels; ++model) {
    test::Matrix rows = test::gaussian(words, 8, random);
    test::distort::on_the_hyperboloid(rows, random);
    sample.add(rows, Precision::float64, Geometry::lorentz);
  }
  StudyShape study = sample.shape();
  study.wanted = {.concordance = true,
                  .neighbours = kNeighbours,
                  .permutations = kPermutations,
                  .per_word = true};
  const test::Measured found{study, words, compare(study, sample)};
  const std::vector<test::Matrix> squares = sample.similarities();
  const auto knn = [](const auto& a, const auto& b) {
    return test::reference_knn(a, b, kNeighbours);
  };
  std::vector<std::int32_t> ranks;
  for (const test::Matrix& square : squares) {
    std::ranges::copy(test::reference_ranks(test::above_diagonal(square)),
                      std::back_inserter(ranks));
  }
  test::Measured on_host = found;
  on_host.comparison.statistics.concordance =
      count_concordance({ranks.data(), cell_count(words), kModels, words}, one_by_one);
  return report(
      "tau, knn, p and rho per word",
      std::max({worst_difference(found["kendall"], on_host["kendall"]),
                worst_difference(found["knn"], all_pairs(squares, knn)),
                worst_difference(found["spearman_p"], test::reference_p(squares, kPermutations)),
                worst_difference(found.word_spearman(), test::reference_word_spearman(squares))}));
}

bool check_sparse_matrices(std::size_t words) {
  Random random(words);
  HeldSample sample;
  sample.add(test::gaussian(words, 20, random));
  sample.add_sparse(sparse_rows(words, 3000, random));
  sample.add_sparse(mostly_orthogonal_rows(words, 100, random), Geometry::euclidean);
  const test::Vector expected = sample.reference();
  double error = 0;
  for (const auto place : {MatrixSample::Place::host, MatrixSample::Place::card}) {
    const MatrixSample matrices(sample, place);
    error = std::max(
        error, worst_difference(compare(matrices.shape(), matrices).sums.spearman(), expected));
  }
  return report("CSR on the host and the card", error);
}

// Past the columns whose products fit one 32-bit sum, with and without exact zeros.
bool check_very_wide_rows() {
  constexpr std::size_t kWords = 256;
  Random random(1);
  HeldSample sample = test::related_models(kWords, {33'000}, random);
  test::Matrix with_a_zero_row = sample.rows(0);
  std::ranges::fill(with_a_zero_row[3], 0);
  sample.add(with_a_zero_row);
  // The narrow model always takes float64, so any further such RSM is a wide one.
  test::Matrix narrow = test::gaussian(kWords, 8, random);
  test::distort::on_the_hyperboloid(narrow, random);
  sample.add(narrow, Precision::float64, Geometry::lorentz);

  const auto engines = gpu::make_engines(sample.shape(), 1, {});
  const double error =
      worst_difference(engines[0]->compare(sample).sums.spearman(), sample.reference());
  const bool took_integers = engines[0]->times().float64_rsms == 1;
  if (!took_integers) std::printf("A wide model took float64  FAILED\n");
  return report("33,000 dimensions", error) && took_integers;
}

// Of many parts, and of more cells than the partition takes in either precision.
bool check_large_samples() {
  double error = 0;
  for (const std::size_t words : {2000, 5900}) {
    Random random(words);
    HeldSample sample = test::related_models(words, {8}, random);
    test::Matrix rows = sample.rows(0);
    for (test::Vector& row : rows) test::distort::scale(row, 0.005);
    sample.add(rows, Precision::float32, Geometry::poincare);
    error = std::max(error, worst_difference(compare(sample.shape(), sample).sums.spearman(),
                                             sample.reference()));
  }
  return report("2000 and 5900 words", error);
}

}  // namespace

bool check_extremes(bool rehearsal) {
  const bool wide = check_very_wide_rows();
  // Its counts do not fit shared memory, and its ranks take four digits.
  const bool resampled = rehearsal || check_bootstrap("bootstrap of 4200 words", 4200, 2, 9);
  return (rehearsal || check_large_samples()) && wide && resampled;
}

bool check_samples(std::size_t words) {
  const bool hard_models = check_hard_models(words);
  const bool statistics = check_further_statistics(words);
  const bool resampled = check_bootstrap("bootstrap", words, 18, 11);
  return check_sparse_matrices(words) && hard_models && statistics && resampled;
}

}  // namespace rsa::bench
