#include "support/partial_study.hpp"
#include "support/reference_bootstrap.hpp"
#include "tasks/study/method.hpp"

namespace rsa::test {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::IsEmpty;
using testing::IsNan;

class PartialStudy : public testing::Test, protected PartialModels {
 protected:
  void take_all_words() {
    options.samples.reset();
    options.sample_size = kAllWords;
  }

  static double value(const Result& result, const char* measure, std::size_t a, std::size_t b) {
    return values_in(result.buckets[0], measure).at(a * result.models.size() + b);
  }

  static void expect_same(const Result& found, const Result& expected) {
    EXPECT_EQ(found.method.partial, expected.method.partial);
    for (const std::string& name : stored_measures(expected.method)) {
      EXPECT_TRUE(std::ranges::equal(values_in(found.buckets[0], name),
                                     values_in(expected.buckets[0], name), is_same_number))
          << name;
    }
  }
};

TEST_F(PartialStudy, GivesRhoOnTheCommonWords) {
  take_all_words();
  const Result found = study();
  std::vector<std::string> both = models[1].words;
  std::erase_if(both,
                [&](const auto& word) { return std::ranges::count(models[3].words, word) == 0; });
  EXPECT_EQ(value(found, "words_used", 3, 1), static_cast<double>(both.size()));
  EXPECT_EQ(value(found, "words_used", 1, 1), 60);
  EXPECT_EQ(value(found, "words_used", 0, 2), 90);
  EXPECT_NEAR(value(found, "spearman", 3, 1),
              reference_spearman({models[1].rows(both), models[3].rows(both)})[1], 1e-6);
  EXPECT_THAT(heard.warnings, IsEmpty());
  EXPECT_THAT(heard.notes, Mentions("m1: partial, with 60 of those words"));
}

TEST_F(PartialStudy, GivesEveryMeasureAsIfTheCommonWordsWereTheSample) {
  options.measures = {"pearson,kendall,rho_a,cka,knn,linear_cka,debiased_cka,procrustes,svcca"};
  options.neighbours = 3;
  options.per_word = true;
  options.control = "m2";
  fields[3] = "center=zscore";
  expect_pairs_as_if_alone(study());
}

TEST_F(PartialStudy, TakesGivenMatricesAndTheControlByFrequency) {
  std::string counts = "word\tcount\n";
  for (std::size_t i = 0; i < 90; ++i) counts += fmt::format("{}\t{}\n", models[0].words[i], i + 1);
  options.lexicon = folder.write("counts.tsv", counts);
  options.control = "frequency";
  for (std::size_t a = 0; a < 60; ++a) {
    models[1].vectors[a].resize(60);
    for (std::size_t b = 0; b < 60; ++b) models[1].vectors[a][b] = static_cast<double>(a ^ b);
  }
  fields[1] = "geometry=precomputed";
  expect_pairs_as_if_alone(study());
}

TEST_F(PartialStudy, LeavesTheSamplesAndTheOthersBitsAlone) {
  std::swap(models[0], models[1]);  // The first model's rows would stand for frequency.
  is_partial = {true, false, false, true, true};
  options.buckets = {"top=rank:1-70"};
  options.samples = 2;
  options.permutations = 19;
  options.bootstrap = 20;
  const Result before = study({1, 2});
  const Result after = study();
  EXPECT_EQ(after.words, before.words);
  EXPECT_EQ(after.shared_words, before.shared_words);
  EXPECT_EQ(after.buckets[0].samples.median_rank, before.buckets[0].samples.median_rank);
  for (const char* name : {"spearman", "spearman_p", "spearman_se"}) {
    EXPECT_EQ(value(after, name, 1, 2), value(before, name, 0, 1)) << name;
    EXPECT_GT(value(after, name, 0, 3), 0) << name;
  }
}

TEST_F(PartialStudy, ItsReplicatesAgainstATargetTakeTheWholeSamplesDraws) {
  fields = {"group=people", "", "group=people", "", ""};
  options.samples = 1;
  options.target = "people";
  options.bootstrap = 4;
  const Result found = study();
  const BucketResult& bucket = found.buckets[0];
  EXPECT_EQ(bucket.noise_ceiling, study({0, 2}).buckets[0].noise_ceiling);

  std::vector<DrawCount> drawn(found.words.size());
  write_resampling(permutation_seed(found, bucket.samples.word_ids), 0, drawn);
  std::vector<std::string> common;
  std::vector<DrawCount> counts;
  for (std::size_t i = 0; i < drawn.size(); ++i) {
    if (std::ranges::count(models[1].words, found.words[i]) == 0) continue;
    common.push_back(found.words[i]);
    counts.push_back(drawn[i]);
  }
  std::vector<Matrix> squares;
  for (const SmallModel& model : {models[1], models[0], models[2]}) {
    squares.push_back(reference_similarities(model.rows(common), Geometry::cosine));
  }
  const Vector rho = reference_resampled_spearman(squares, counts);
  EXPECT_NEAR(bucket.target_replicates.at(0), (rho[1] + rho[2]) / 2, 1e-6);

  is_partial[2] = true;
  EXPECT_THAT(refusal([&] { study(); }), Mentions("'m2' is partial", "noise ceiling"));
}

TEST_F(PartialStudy, NeedsOnlyOneOtherModelOrNone) {
  take_all_words();
  options.measures = {"kendall,knn,cka,procrustes"};
  options.per_word = true;
  options.permutations = 3;
  const Result all = study();
  EXPECT_EQ(value(study({0, 1}), "kendall", 0, 1), value(all, "kendall", 0, 1));
  const Result only_partial = study({1, 3});
  EXPECT_EQ(only_partial.shared_words, 83);  // Those of rows 9, 21... are in neither.
  EXPECT_EQ(value(only_partial, "knn", 0, 1), value(all, "knn", 1, 3));
}

TEST_F(PartialStudy, TooFewCommonWordsGiveNanAndAWarning) {
  keep(1, [](std::size_t row) { return row < 2; });
  for (std::string& word : models[4].words) word += "x";
  take_all_words();
  options.out = folder.path() / "rsa.h5";
  options.models = list_of({0, 1, 2, 3, 4}, true);
  check_study(options, heard);
  EXPECT_THAT(heard.warnings, ElementsAre(Mentions("fewer than 3 words", "'m1' has 2 of the 90")));
  study();
  EXPECT_EQ(heard.warnings.size(), 2);
  const Result found = read_result(options.out);
  EXPECT_THAT(value(found, "spearman", 0, 1), IsNan());
  EXPECT_EQ(value(found, "words_used", 0, 1), 2);
  EXPECT_EQ(value(found, "words_used", 4, 4), 0);
  EXPECT_GT(value(found, "spearman", 0, 3), 0);
}

TEST_F(PartialStudy, ASampleMayHaveNoPairAtAll) {
  keep(1, [](std::size_t row) { return row < 10; });
  keep(4, [](std::size_t row) { return row >= 10 && row < 20; });
  take_all_words();
  options.measures = {"knn"};
  const Result found = study({1, 4});
  EXPECT_THAT(found.buckets[0].knn, testing::Each(IsNan()));
  EXPECT_THAT(found.buckets[0].other_measures.at("words_used"), ElementsAre(10, 0, 0, 10));
  EXPECT_THAT(heard.warnings, Contains(Mentions("fewer than 11 words")));
}

TEST_F(PartialStudy, MaySkipABucketAndLackItsZeroRows) {
  std::ranges::fill(models[3].vectors[5], 0);
  fields = {"", "skip=all", "", "zeros=missing", ""};
  take_all_words();
  const Result found = study();
  EXPECT_THAT(value(found, "spearman", 0, 1), IsNan());
  EXPECT_EQ(value(found, "words_used", 0, 3), static_cast<double>(models[3].words.size() - 1));
  EXPECT_EQ(value(found, "words_used", 0, 4), 60);
  EXPECT_THAT(heard.warnings, IsEmpty());
}

TEST_F(PartialStudy, MatchesAccentsWithoutChangingTheOthersWords) {
  for (std::string& word : models[0].words) word += "e\u0301";
  for (std::string& word : models[1].words) word += "\u00e9";
  take_all_words();
  const Result found = study({0, 1});
  EXPECT_THAT(found.words, testing::UnorderedElementsAreArray(models[0].words));
  EXPECT_EQ(value(found, "words_used", 0, 1), 60);
}

TEST_F(PartialStudy, ResumesAndMergesWithTheSameBits) {
  struct : RecordingObserver {
    void progress(std::string_view stage, std::size_t done, std::size_t /*total*/) override {
      stops = stage == "comparing samples" && done > 0;
    }
    bool stop_requested() const override { return stops; }
    bool stops = false;
  } impatient;
  const Result unbroken = study();
  options.threads = 1;
  options.out = folder.path() / "rsa.h5";
  EXPECT_THROW(run_study(options, impatient), Stopped);
  is_partial[2] = true;
  EXPECT_THAT(refusal([&] { study(); }), Mentions("partial= of model 3"));
  is_partial[2] = false;
  expect_same(study(), unbroken);
  EXPECT_THAT(heard.notes, Mentions("kept 1 of 3 samples"));
  expect_same(study(), unbroken);
  EXPECT_THAT(heard.notes, Mentions("Nothing is left to do"));

  std::vector<std::filesystem::path> shards;
  for (std::size_t index = 0; index < 2; ++index) {
    options.shard = {index, 2};
    options.out = shards.emplace_back(folder.path() / std::to_string(index));
    study();
  }
  expect_same(merge_shards(shards, heard), unbroken);
}

TEST_F(PartialStudy, RefusesWhatNeedsEveryWord) {
  options.control = "m3";
  EXPECT_THAT(refusal([&] { study(); }), Mentions("partial model 'm3'", "needs every word"));
  options.control.clear();
  options.samples.reset();
  options.whole = true;
  EXPECT_THAT(refusal([&] { study(); }), Mentions("whole", "partial model 'm1'"));
}

}  // namespace
}  // namespace rsa::test
