// Whole pools: the bins, the bound, both kinds of device against exact ranks, and a study's run.

#include <gmock/gmock.h>

#include <atomic>
#include <numbers>

#include "devices/cpu/cpu_engine.hpp"
#include "devices/cuda/gpu_engine.hpp"
#include "rsa/study.hpp"
#include "support/hard_spaces.hpp"
#include "support/rank_cases.hpp"
#include "support/recording_observer.hpp"
#include "support/study_files.hpp"
#include "tasks/study/whole_pools.hpp"

namespace rsa::test {
namespace {

using testing::ElementsAre;
using whole::Bins;
using whole::BoundedComparison;
using whole::PoolComparison;
using whole::RankTable;
using whole::Settings;
using whole::tile_device;

constexpr double kPromised = 1e-4;
// So that a few hundred words make several tiles, the last of them ragged.
constexpr whole::Grid kSmallGrid = {.block_words = 96, .rarity = 6};

template <class T>
void expect_angle_bounded(const Distribution& distribution) {
  Random random(1);
  std::vector<T> sample = distribution.values<T>(100'000, random);
  std::ranges::sort(sample);
  const Bins bins = Bins::fit<T>(sample);
  std::vector<T> cells = distribution.values<T>(100'000, random);
  cells.insert(cells.end(), {-std::numeric_limits<T>::max(), std::numeric_limits<T>::max()});
  std::ranges::sort(cells);

  std::vector<std::uint32_t> found(cells.size());
  std::ranges::transform(cells, found.begin(), [&](T cell) { return bins.finder<T>().bin(cell); });
  ASSERT_TRUE(std::ranges::is_sorted(found));
  ASSERT_LT(found.back(), bins.size());
  whole::Histogram counts(bins.size());
  for (const std::uint32_t bin : found) ++counts[bin];
  const RankTable table(bins, counts);
  const std::vector<std::int32_t> exact = reference_ranks(cells);
  double squared_error = 0;
  for (std::size_t i = 0; i < cells.size(); ++i) {
    squared_error += std::pow(table.ranks[found[i]] - exact[i], 2);
  }
  // The errors are at right angles to the table's ranks.
  EXPECT_LE(std::atan(std::sqrt(squared_error / table.squares)), table.angle);
  EXPECT_LT(table.angle, kPromised / 2);
}

TEST(WholeBins, AscendAndBoundTheAngleToTheTrueRanks) {
  for (const Distribution& distribution : distributions()) {
    SCOPED_TRACE(distribution.name);
    expect_angle_bounded<float>(distribution);
    expect_angle_bounded<double>(distribution);
  }
}

TEST(WholeBins, RankCountsBeyond32Bits) {
  constexpr std::uint64_t kQuarter = std::uint64_t{1} << 34;
  Bins bins;
  bins.takes_one_value = {true, false, false};
  const RankTable table(bins, {2 * kQuarter, kQuarter, kQuarter});
  EXPECT_EQ(table.shift, 14);
  EXPECT_THAT(table.ranks, ElementsAre(-2 << 20, 1 << 20, 3 << 20));
  // In cubed quarters, the ranks' squares come to 18 and the errors' to two thirds.
  EXPECT_NEAR(std::sin(table.angle), std::sqrt(1.0 / 27), 1e-12);
}

TEST(WholeBins, BoundACorrelationByTheAngles) {
  EXPECT_NEAR(whole::correlation_bound(0, 0.1), std::sin(0.1), 1e-15);
  EXPECT_NEAR(whole::correlation_bound(1, 0.1), 1 - std::cos(0.1), 1e-15);
  EXPECT_NEAR(whole::correlation_bound(-0.5, std::numbers::pi / 6), 0.5, 1e-15);
  EXPECT_EQ(whole::correlation_bound(0.3, 0), 0);
  EXPECT_TRUE(std::isnan(whole::correlation_bound(NAN, 0.1)));
}

BoundedComparison compare(const HeldSample& pool, const Settings& settings,
                          const std::vector<int>& gpus = {}) {
  Observer silent;
  return PoolComparison(pool, pool.shape(), tile_device(gpus), settings, silent).run({});
}

void expect_within_bounds(const BoundedComparison& found, const Vector& exact) {
  const Vector rho = found.comparison.sums.spearman();
  for (std::size_t i = 0; i < exact.size(); ++i) {
    // The bound does not cover float64's rounding, here or in the reference.
    EXPECT_NEAR(rho[i], exact[i], found.bounds[i] + 1e-6) << i;
    EXPECT_LT(found.bounds[i], kPromised) << i;
  }
}

HeldSample pool_of(std::size_t words, std::size_t dim, const std::vector<HardSpace>& spaces) {
  Random random(2);
  const Matrix meanings = gaussian(words, 12, random);
  HeldSample pool;
  for (const HardSpace& space : spaces) {
    Matrix rows = view_of(meanings, dim, random);
    space.distort(rows, random);
    pool.add(rows, space.precision, space.geometry);
  }
  return pool;
}

void two_common_rows(Matrix& rows, Random& random) {
  for (Vector& row : rows) {
    if (uniform(random) < 0.7) row = rows[random() % 2];
  }
}

// The words that the survey starts from are all in the cone, so it has to change its choice.
void last_outside_the_cone(Matrix& rows, Random& random) {
  distort::cone<5000>(rows, random);
  distort::scale(rows.back(), -1e6);
}

TEST(WholePool, MatchesTheReferenceInEveryKindOfSpace) {
  for (const auto& spaces : {hard_spaces(), spaces_of_other_geometries()}) {
    const HeldSample pool = pool_of(210, 20, spaces);
    expect_within_bounds(compare(pool, {.threads = 2, .grid = kSmallGrid}), pool.reference());
  }
}

// Too many words for the probe to see all cells.
TEST(WholePool, MatchesExactRanksFromAProbe) {
  HeldSample pool = pool_of(1600, 16,
                            {{"", distort::none},
                             {"", distort::mostly_one_row},
                             {"", distort::cone_with_zero_rows},
                             {"", distort::two_cones},
                             {"", last_outside_the_cone},
                             {"", last_outside_the_cone, Precision::float32, Geometry::euclidean}});
  Random random(3);
  Matrix sparse = pool.rows(0);
  distort::sparse(sparse, random);
  pool.add_sparse(sparse);
  const std::vector<std::uint32_t> order = whole::shuffled_words(pool.words());
  ASSERT_GT(std::ranges::find(order, pool.words() - 1) - order.begin(), 100);
  const Comparison exact = cpu::make_engines(pool.shape(), 1)[0]->compare(pool);

  Observer silent;
  PoolComparison comparison(pool, pool.shape(), tile_device(), {.threads = 2}, silent);
  EXPECT_TRUE(comparison.models()[0].is_float32());
  EXPECT_TRUE(comparison.models()[2].is_float32());
  EXPECT_FALSE(comparison.models()[3].is_float32());
  const BoundedComparison found = std::move(comparison).run({});
  expect_within_bounds(found, exact.sums.spearman());
  for (std::size_t model = 0; model < exact.rows.size(); ++model) {
    EXPECT_EQ(found.comparison.rows[model].zero_rows, exact.rows[model].zero_rows);
    EXPECT_EQ(found.comparison.rows[model].repeated_rows, exact.rows[model].repeated_rows);
  }
}

TEST(WholePool, TakesSlicesOnlyWhereTheyKeepTheRanksAndLeavesTheBinsAlone) {
  Random random(6);
  HeldSample pool;
  pool.add(gaussian(520, 12, random));
  // Each word's own number dwarfs those that it shares with others, which slices would round away.
  Matrix peaked = gaussian(520, 520, random);
  for (std::size_t word = 0; word < peaked.size(); ++word) peaked[word][word] = 1e6;
  pool.add(peaked);
  const auto survey = [&](std::size_t model, const std::vector<int>& gpus) {
    return whole::PoolModel(pool, pool.shape(), model, kSmallGrid, whole::shuffled_words(520),
                            tile_device(gpus)->probe_products());
  };

  const whole::PoolModel on_cpu = survey(0, {});
  const whole::PoolModel on_card = survey(0, {0});
  EXPECT_FALSE(on_cpu.takes_slices());
  EXPECT_TRUE(on_card.takes_slices());
  EXPECT_GT(on_card.rounding_angle(), on_cpu.rounding_angle());
  EXPECT_EQ(on_card.bins().lowest, on_cpu.bins().lowest);
  EXPECT_EQ(on_card.bins().size(), on_cpu.bins().size());

  const whole::PoolModel unsliced = survey(1, {0});
  EXPECT_TRUE(unsliced.is_float32() && !unsliced.needs_exact_bits());
  EXPECT_FALSE(unsliced.takes_slices());
}

TEST(WholePool, IsExactForFewWordsAndUndefinedForAConstantModel) {
  for (const std::size_t words : {3, 40, 97}) {
    HeldSample pool = pool_of(words, 8, {{"", distort::none}, {"", distort::none}});
    pool.add(Matrix(words, {1, 2}));
    const auto [comparison, bounds] = compare(pool, {.grid = kSmallGrid});
    EXPECT_LT(worst_difference(comparison.sums.spearman(), pool.reference()), 1e-15);
    EXPECT_TRUE(std::isnan(bounds[2]));
  }
}

TEST(WholePool, TiesRowsOfOneDirectionInDifferentBlocks) {
  Random random(4);
  Matrix rows = gaussian(200, 5, random);
  for (double& x : rows[0]) x = std::round(100 * x);
  Matrix stretched = rows;
  for (std::size_t word = 2; word < rows.size(); word += 2) {
    stretched[word] = rows[word] = rows[0];
    distort::scale(stretched[word], static_cast<double>(word + 1));
  }
  HeldSample pool;
  pool.add(rows);
  pool.add(stretched);
  const PairSums sums = compare(pool, {.grid = kSmallGrid}).comparison.sums;
  EXPECT_TRUE(sums.at(0, 1) == sums.at(0, 0) && sums.at(0, 1) == sums.at(1, 1));
}

// Asks for a stop after that many steps of the passes.
struct Interrupter : RecordingObserver {
  void progress(std::string_view stage, std::size_t done, std::size_t /*total*/) override {
    if (stage.starts_with("pass") && done > 0) --steps_left;
  }
  bool stop_requested() const override { return steps_left <= 0; }

  std::atomic<int> steps_left = 1000;
};

// The --memory that a refusal asks for.
std::size_t least_memory(const HeldSample& pool, Settings settings) {
  settings.memory = 1;
  const std::string message = refusal([&] { compare(pool, settings); });
  return std::stoul(message.substr(message.find("use --memory ") + 13)) << 20;
}

TEST(WholePool, HasTheSameBitsWhateverTheThreadsMemoryAndInterruptions) {
  const HeldSample pool = pool_of(400, 8, {{"", distort::none}, {"", two_common_rows}});
  const BoundedComparison unbroken = compare(pool, {.threads = 3, .grid = kSmallGrid});
  const std::size_t least = least_memory(pool, {.grid = kSmallGrid});
  std::string saved;
  for (std::size_t run = 0;; ++run) {
    Interrupter observer;
    observer.steps_left = 3;
    const Settings settings = {.threads = 1 + run % 3,
                               .memory = run % 2 == 0 ? least : SIZE_MAX,
                               .grid = kSmallGrid,
                               .most_held = 1 + (run + 1) % 4};
    PoolComparison comparison(pool, pool.shape(), tile_device(), settings, observer);
    EXPECT_LE(comparison.host_memory(), settings.memory);
    ASSERT_EQ(comparison.resume(saved), run > 0);
    try {
      const auto found = std::move(comparison).run([&](std::string_view state) { saved = state; });
      EXPECT_TRUE(found.comparison.sums == unbroken.comparison.sums);
      EXPECT_EQ(found.bounds, unbroken.bounds);
      EXPECT_GE(run, 2);
      return;
    } catch (const Stopped&) {
      ASSERT_LT(run, 20);
    }
  }
}

TEST(WholePool, NoticesRowsThatChangeBetweenThePasses) {
  HeldSample pool = pool_of(100, 8, {{"", distort::none}, {"", distort::none}});
  Interrupter observer;
  observer.steps_left = 1;
  std::string saved;
  const auto save = [&](std::string_view state) { saved = state; };
  EXPECT_THROW(PoolComparison(pool, pool.shape(), tile_device(), {}, observer).run(save), Stopped);

  observer.steps_left = 1000;
  PoolComparison comparison(pool, pool.shape(), tile_device(), {}, observer);
  ASSERT_TRUE(comparison.resume(saved));
  pool = pool_of(100, 8, {{"", distort::none}, {"", distort::zero_rows}});
  EXPECT_FALSE(PoolComparison(pool, pool.shape(), tile_device(), {}, observer).resume(saved));
  EXPECT_THAT([&] { std::move(comparison).run(save); },
              testing::ThrowsMessage<RunError>(Mentions("different similarities in model 2")));
  EXPECT_EQ(saved, "");
}

class WholeOnGpu : public testing::Test {
 protected:
  void SetUp() override {
    const gpu::Devices devices = gpu::find_devices();
    if (!devices.names.empty()) return;
    if (RSA_REQUIRE_GPU) FAIL() << devices.why_none;
    GTEST_SKIP() << "there is no cuda device";
  }
};

TEST_F(WholeOnGpu, GivesTiedCellsTheBitsOfTheCpu) {
  using enum Geometry;
  using enum Precision;
  HeldSample pool = pool_of(110, 12,
                            {{"", two_common_rows},
                             {"", distort::sparse},
                             {"", distort::one_hot},
                             {"", distort::cone_with_zero_rows},
                             {"", distort::near_the_rim, float32, poincare},
                             {"", distort::on_the_hyperboloid, float32, lorentz},
                             {"", distort::sharp_densities, float32, gaussian_el},
                             {"", distort::sharp_densities, float32, gaussian_kl},
                             {"", distort::dissimilarities, float64, precomputed}});
  Random random(5);
  pool.add(test::gaussian(pool.words(), 330, random));  // Takes two passes over its columns.
  const BoundedComparison on_cpu = compare(pool, {.grid = kSmallGrid});
  const BoundedComparison on_gpu = compare(pool, {.grid = kSmallGrid}, {0, 0});
  EXPECT_TRUE(on_gpu.comparison.sums == on_cpu.comparison.sums);
  EXPECT_EQ(on_gpu.bounds, on_cpu.bounds);
}

TEST_F(WholeOnGpu, MultipliesOtherCellsAsSlicesAndResumes) {
  const HeldSample pool = pool_of(520, 12, {{"", distort::none}, {"", distort::two_cones}});
  const Settings settings = {.grid = whole::Grid{192, 6}, .most_held = 2};
  Interrupter observer;
  observer.steps_left = 2;
  std::string saved;
  PoolComparison stopped(pool, pool.shape(), tile_device({0}), settings, observer);
  for (const auto& model : stopped.models()) EXPECT_FALSE(model.needs_exact_bits());
  EXPECT_THROW(std::move(stopped).run([&](std::string_view state) { saved = state; }), Stopped);

  observer.steps_left = 1000;
  PoolComparison resumed(pool, pool.shape(), tile_device({0}), settings, observer);
  ASSERT_TRUE(resumed.resume(saved));
  expect_within_bounds(std::move(resumed).run({}), pool.reference());
}

class WholeStudy : public testing::Test {
 protected:
  void write(std::size_t words) {
    options.models = write_models(folder, related_models(2, words));
    options.device = "cpu";
    options.whole = true;
  }

  TempFolder folder;
  StudyOptions options;
  Interrupter heard;
};

TEST_F(WholeStudy, GivesEachBucketWhatOneSampleOfAllItsWordsWould) {
  write(300);
  std::string counts = "word\tcount\n";
  std::size_t rank = 0;
  for (const std::string& word : unsorted_words(300)) {
    counts += fmt::format("{}\t{}\n", word, 3000 / ++rank);
  }
  options.lexicon = folder.write("counts.tsv", counts);
  options.measures = {"rho_a"};
  options.control = "frequency";
  options.buckets = {"all", "top=rank:1-40"};
  const Result whole = run_study(options, heard);
  EXPECT_THAT(heard.notes, Mentions("Bucket 'all': 44850 pairs of words in 1 tile"));
  EXPECT_THAT(heard.warnings, testing::IsEmpty());

  StudyOptions sampled = options;
  sampled.whole = false;
  for (const std::size_t i : {0, 1}) {
    const BucketResult& bucket = whole.buckets.at(i);
    sampled.buckets = {options.buckets[i]};
    sampled.sample_size = bucket.samples.pool_size;
    const BucketResult exact = run_study(sampled, heard).buckets.at(0);
    EXPECT_EQ(bucket.samples.word_ids.size(), i == 0 ? 300 : 40);
    for (const auto values :
         {&BucketResult::spearman, &BucketResult::rho_a, &BucketResult::spearman_partial}) {
      EXPECT_LT(worst_difference(bucket.*values, exact.*values), kPromised);
    }
  }

  std::vector<std::filesystem::path> shards;
  for (const std::size_t i : {0, 1, 2}) {
    options.shard = Shard{i, 3};
    options.out = shards.emplace_back(folder.path() / fmt::format("{}.h5", i));
    run_study(options, heard);
  }
  const Result merged = merge_shards(shards, heard);
  for (const std::size_t i : {0, 1}) {
    EXPECT_EQ(merged.buckets.at(i).spearman, whole.buckets[i].spearman);
    EXPECT_EQ(merged.buckets.at(i).spearman_bound, whole.buckets[i].spearman_bound);
  }
}

TEST_F(WholeStudy, ResumesWithinABucket) {
  write(200);
  options.buckets = {"top=rank:1-40", "all"};
  const Result unbroken = run_study(options, heard);
  options.out = folder.path() / "rsa.h5";
  const std::filesystem::path tiles = folder.path() / "rsa.h5.tiles";
  const auto stop_after = [&](int steps) {
    heard.steps_left = steps;
    EXPECT_THAT([&] { run_study(options, heard); },
                testing::ThrowsMessage<Stopped>(Mentions("rsa.h5.tiles holds the work so far")));
    heard.steps_left = 1000;
    heard.notes.clear();
  };

  stop_after(1);
  StudyOptions other = options;
  other.measures = {"rho_a"};
  EXPECT_THAT(refusal([&] { run_study(other, heard); }), Mentions("rsa.h5.journal", "differs"));
  std::filesystem::remove(folder.path() / "rsa.h5.journal");
  EXPECT_THAT(refusal([&] { run_study(other, heard); }), Mentions("rsa.h5.tiles", "differs"));
  std::filesystem::resize_file(tiles, std::filesystem::file_size(tiles) - 1);
  check_study(options, heard);
  EXPECT_THAT(heard.notes, Mentions("rsa.h5.tiles: passed over", "of working buffers"));

  stop_after(3);
  run_study(options, heard);
  EXPECT_THAT(heard.notes, Mentions("kept 1 of 2 samples", "kept 1 of the 2 tiles"));
  const Result resumed = read_result(options.out);
  for (const std::size_t i : {0, 1}) {
    EXPECT_EQ(resumed.buckets.at(i).spearman, unbroken.buckets[i].spearman);
    EXPECT_EQ(resumed.buckets.at(i).spearman_bound, unbroken.buckets[i].spearman_bound);
  }
  EXPECT_THAT(files_in(folder), ElementsAre("list.txt", "m0.vec", "m1.vec", "rsa.h5"));
}

TEST_F(WholeStudy, RefusesWhatNeedsSamples) {
  write(50);
  const auto refusal_with = [&](auto field, const auto& value) {
    StudyOptions changed = options;
    changed.*field = value;
    return refusal([&] { run_study(changed, heard); });
  };
  using Texts = std::vector<std::string>;
  EXPECT_THAT(refusal_with(&StudyOptions::samples, 2), Mentions("combined with --samples"));
  EXPECT_THAT(refusal_with(&StudyOptions::samples_from, std::vector{options.models}),
              Mentions("combined with --samples-from"));
  EXPECT_THAT(refusal_with(&StudyOptions::permutations, 9), Mentions("with --permutations"));
  EXPECT_THAT(refusal_with(&StudyOptions::per_word, true), Mentions("combined with --per-word"));
  EXPECT_THAT(refusal_with(&StudyOptions::measures, Texts{"rho_a,cka"}),
              Mentions("combined with --measure cka"));
  EXPECT_THAT(refusal_with(&StudyOptions::buckets, Texts{"two=rank:1-2"}),
              Mentions("bucket 'two' has 2 words, but --whole takes 3 to"));
  EXPECT_THAT(refusal_with(&StudyOptions::memory, 1000), Mentions("use --memory"));
}

TEST_F(WholeStudy, WarnsOfABoundOverThePromise) {
  Result study;
  study.models = {"a", "b"};
  study.buckets.resize(2);
  study.buckets[0].spearman_bound = {NAN, NAN, NAN, 0};
  study.buckets[1].spearman_bound = {0, 2e-4, 2e-4, 0};
  warn_of_wide_bounds(study, heard);
  EXPECT_THAT(heard.warnings, ElementsAre(Mentions("'a' and 'b' may be up to 2.00e-04")));
}

}  // namespace
}  // namespace rsa::test
