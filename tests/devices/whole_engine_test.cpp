#include "devices/whole_engine_test.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "support/measured.hpp"
#include "support/reference_measures.hpp"

namespace rsa::test {
namespace {

constexpr double kPromised = 1e-6;
// Just large enough for float32 to be tried, and no multiple of any tile.
constexpr std::size_t kWords = 301;

void skip_without(const EngineKind& kind) {
  if (!kind.make({3, {{}}})) GTEST_SKIP() << "there is no " << kind.name << " device";
}

Vector spearman(const EngineKind& kind, const HeldSample& sample) {
  return kind.make(sample.shape())->compare(sample).sums.spearman();
}

HeldSample holding(const std::vector<Matrix>& models) {
  HeldSample sample;
  for (const Matrix& model : models) sample.add(model);
  return sample;
}

}  // namespace

void WholeEngine::SetUp() { skip_without(GetParam()); }
void HardModels::SetUp() { skip_without(std::get<0>(GetParam())); }

TEST_P(HardModels, MatchTheReference) {
  const auto& [kind, space] = GetParam();
  Random random(3);
  const HeldSample sample = space.sample(kWords, random);
  StudyShape study = sample.shape();
  study.wanted = {.levels = true};
  const Measured found{study, kWords, kind.make(study)->compare(sample)};
  EXPECT_LT(worst_difference(found["spearman"], sample.reference()), kPromised);
  const std::vector<Matrix> squares = sample.similarities();
  EXPECT_LT(worst_difference(found["pearson"], all_pairs(squares, reference_pearson)), kPromised);
  EXPECT_LT(worst_difference(found["cka"], all_pairs(squares, reference_cka)), kPromised);
}

TEST_P(WholeEngine, SmallSamplesAreExact) {
  for (const std::size_t words : {3, 4, 5, 33, 97}) {
    const HeldSample sample = related_models(words, {2, 7, 301}, random_);
    EXPECT_LT(worst_difference(spearman(GetParam(), sample), sample.reference()), 1e-15) << words;
  }
}

// A sparse file may hold them, and a few rows may look sparse.
TEST_P(WholeEngine, DensitiesAreTakenInFull) {
  const Matrix rows = {{0, 1}, {0, 9}, {3, 2}};
  HeldSample sample = related_models(rows.size(), {4}, random_);
  for (const Geometry geometry : {Geometry::gaussian_el, Geometry::gaussian_kl}) {
    sample.add(rows, Precision::float32, geometry);
    sample.add_sparse(rows, geometry);
  }
  EXPECT_LT(worst_difference(spearman(GetParam(), sample), sample.reference()), 1e-15);
}

TEST_P(WholeEngine, ComparesMoreModelsThanFitATile) {
  const HeldSample sample = related_models(20, std::vector<std::size_t>(67, 9), random_);
  EXPECT_LT(worst_difference(spearman(GetParam(), sample), sample.reference()), 1e-15);
}

TEST_P(WholeEngine, MixesPrecisionsOverSeveralSorts) {
  const Matrix meanings = gaussian(kWords, 12, random_);
  HeldSample sample;
  for (std::size_t model = 0; model < 11; ++model) {
    Matrix rows = view_of(meanings, model == 0 ? 7000 : 20 + model, random_);
    if (model == 2) distort::mostly_one_row(rows, random_);
    if (model == 5) distort::two_cones(rows, random_);
    if (model == 9) distort::cone<5000>(rows, random_);
    sample.add(rows);
  }
  const auto engine = GetParam().make(sample.shape());
  EXPECT_LT(worst_difference(engine->compare(sample).sums.spearman(), sample.reference()),
            kPromised);
  EXPECT_EQ(engine->times().float64_rsms, 2);  // Not the ordinary models, nor the single cone.
}

TEST_P(WholeEngine, AConstantRsmIsNanAndSparesTheOthers) {
  const Matrix plain = gaussian(kWords, 8, random_);
  Matrix orthogonal(kWords, Vector(kWords));
  for (std::size_t i = 0; i < kWords; ++i) orthogonal[i][i] = 1;
  const Vector rho =
      spearman(GetParam(),
               holding({plain, Matrix(kWords, plain[0]), Matrix(kWords, Vector(4)), orthogonal}));
  EXPECT_EQ(rho[0], 1);
  EXPECT_EQ(std::count_if(rho.begin(), rho.end(), [](double x) { return std::isnan(x); }), 15);
}

TEST_P(WholeEngine, CountsZeroRowsAndRepeatedDirections) {
  const Matrix rows = {{1, 2}, {0, 0}, {3, 6}, {-1, -2}, {0, -0.0}, {1, 2}, {2, 1}};
  const HeldSample sample = holding({rows});
  const RowFacts facts = GetParam().make(sample.shape())->compare(sample).rows[0];
  EXPECT_EQ(facts.zero_rows, 2);
  EXPECT_EQ(facts.repeated_rows, 2);
}

// The first two differ, but round to the same ratios, and the third is a multiple of the second.
TEST_P(WholeEngine, RowsWithEqualRatiosAreOneDirection) {
  double small = 1.6;
  while (small / 3 != std::nextafter(small, 2) / 3) small = std::nextafter(small, 2);
  const double next = std::nextafter(small, 2);
  HeldSample sample;
  sample.add({{3, small}, {3, next}, {6, 2 * next}, {1, 5}, {-1, 1}}, Precision::float64);
  EXPECT_EQ(GetParam().make(sample.shape())->compare(sample).rows[0].repeated_rows, 2);
}

// Unit vectors would round these cosines apart, even in float64.
TEST_P(WholeEngine, WholeNumberVectorsKeepTheirTies) {
  const Matrix plain = gaussian(kWords, 50, random_);
  Matrix signs = plain;
  for (Vector& row : signs) {
    for (double& x : row) x = std::copysign(1, x);
  }
  Vector agreements;
  for (std::size_t i = 0; i < kWords; ++i) {
    for (std::size_t j = i + 1; j < kWords; ++j) agreements.push_back(dot(signs[i], signs[j]));
  }
  const HeldSample sample = holding({plain, signs});
  const Vector expected = reference_spearman_of_rsms({reference_rsm(sample.rows(0)), agreements});
  EXPECT_LT(worst_difference(spearman(GetParam(), sample), expected), kPromised);
}

TEST_P(WholeEngine, BitsDoNotDependOnEarlierSamplesOrOnRoomToSpare) {
  const HeldSample large = related_models(kWords + 30, {9, 30}, random_);
  const HeldSample small = related_models(kWords, {9, 30}, random_);
  const auto used = GetParam().make(large.shape());
  used->compare(large);
  EXPECT_TRUE(used->compare(small).sums == GetParam().make(small.shape())->compare(small).sums);
}

TEST_P(WholeEngine, SparseStorageGivesTheBitsOfDenseStorage) {
  const Matrix plain = gaussian(kWords, 40, random_);
  Matrix wide = plain;
  distort::sparse(wide, random_);
  HeldSample stored_sparsely = holding({plain});
  stored_sparsely.add_sparse(wide);
  EXPECT_EQ(spearman(GetParam(), stored_sparsely), spearman(GetParam(), holding({plain, wide})));
}

TEST_P(WholeEngine, BlocksOfModelsGiveTheSameBits) {
  HeldSample sample = related_models(30, {5, 6, 7, 8, 9, 10}, random_);
  sample.add(Matrix(30, Vector(3)));
  StudyShape study = sample.shape();
  const Comparison whole = GetParam().make(study)->compare(sample);
  for (study.most_resident = 2; study.most_resident < 7; ++study.most_resident) {
    const Comparison in_blocks = GetParam().make(study)->compare(sample);
    EXPECT_TRUE(in_blocks.sums == whole.sums) << study.most_resident;
    EXPECT_EQ(in_blocks.rows[6].zero_rows, 30);
  }
}

TEST_P(WholeEngine, RhoIgnoresWordOrderRescalingAndRotation) {
  for (const std::size_t words : {std::size_t{12}, std::size_t{60}, kWords}) {
    const Matrix meanings = gaussian(words, 12, random_);
    const Matrix other = view_of(meanings, 20, random_);
    const Matrix model = view_of(meanings, 30, random_);
    Matrix rescaled = model;
    for (Vector& row : rescaled) distort::scale(row, std::exp(40 * uniform(random_) - 20));
    Matrix rotated = model;
    for (int reflection = 0; reflection < 4; ++reflection) {
      const Vector normal = unit(gaussian(1, 30, random_)[0]);
      for (Vector& row : rotated) {
        const double along = dot(row, normal);
        for (std::size_t k = 0; k < row.size(); ++k) row[k] -= 2 * along * normal[k];
      }
    }
    std::vector<Matrix> models = {other, model, rescaled, rotated};
    const Vector rho = spearman(GetParam(), holding(models));
    EXPECT_NEAR(rho[2], rho[1], kPromised) << words;
    EXPECT_NEAR(rho[3], rho[1], kPromised) << words;

    for (Matrix& rows : models) std::shuffle(rows.begin(), rows.end(), Random(words));
    EXPECT_LT(worst_difference(spearman(GetParam(), holding(models)), rho), kPromised) << words;
  }
}

}  // namespace rsa::test
