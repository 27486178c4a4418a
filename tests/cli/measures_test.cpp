// The further measures from options to result. The engines' tests check their arithmetic.

#include <array>
#include <cmath>

#include "cli/program.hpp"
#include "compare/measures/table.hpp"
#include "formats/results/bucket_values.hpp"
#include "report/analysis/inference.hpp"
#include "rsa/study.hpp"
#include "support/recording_observer.hpp"
#include "support/result_reader.hpp"

namespace rsa::test {
namespace {

namespace fs = std::filesystem;
using testing::ElementsAre;
using Words = std::vector<std::string>;

// The accuracy that the project promises.
constexpr double kAccuracy = 1e-6;

Words words_of(const Result& result, std::size_t sample) {
  const Samples& samples = result.buckets.at(0).samples;
  Words words(samples.sample_size);
  for (std::size_t i = 0; i < words.size(); ++i) {
    words[i] = result.words[samples.word_ids.at(sample * words.size() + i)];
  }
  return words;
}

Vector cells_of(const Words& words, const std::function<double(std::size_t, std::size_t)>& cell) {
  Vector cells;
  for (std::size_t i = 0; i < words.size(); ++i) {
    for (std::size_t j = i + 1; j < words.size(); ++j) cells.push_back(cell(i, j));
  }
  return cells;
}

// The correlation of what regression on the control's ranks leaves of the others' ranks.
double reference_partial(const Vector& a, const Vector& b, const Vector& control) {
  const auto ranks = [](const Vector& cells) {
    const std::vector<std::int32_t> whole = reference_ranks(cells);
    return Vector(whole.begin(), whole.end());
  };
  const Vector z = ranks(control);
  const auto residuals = [&](Vector x) {
    const double slope = dot(x, z) / dot(z, z);
    for (std::size_t i = 0; i < x.size(); ++i) x[i] -= slope * z[i];
    return unit(x);
  };
  return dot(residuals(ranks(a)), residuals(ranks(b)));
}

// Every number and fact of a result, in a form that compares NaN too.
Words content_of(const Result& result) {
  Words lines = result.method.measures;
  for (std::size_t i = 0; i < result.words.size(); ++i) {
    const WordFacts& facts = result.word_facts.at(i);
    lines.push_back(fmt::format("{} {} {} {}", result.words[i], facts.count.value_or(0),
                                facts.rank.value_or(0), facts.pos));
  }
  for (const BucketResult& bucket : result.buckets) {
    const auto add = [&](std::string_view name, const auto& values) {
      std::string& line = lines.emplace_back(name);
      for (const double value : values)
        line += std::isnan(value) ? " -" : fmt::format(" {}", value);
    };
    for (const Measure& measure : all_measures())
      add(measure.name, values_in(bucket, measure.name));
    add("word_spearman", bucket.word_spearman);
    add("words", bucket.samples.word_ids);
  }
  return lines;
}

class FurtherMeasures : public Program {
 protected:
  FurtherMeasures() {
    std::string lexicon = "word\tcount\tpos\n";
    for (const std::string& word : models[0].words) {
      lexicon += fmt::format("{}\t{}\t{}\n", word, count_of(word), word < "w5" ? "NOUN" : "VERB");
    }
    options.lexicon = folder.write("counts.tsv", lexicon);
    options.models = write_models(folder, models);
    options.device = "cpu";
    options.samples = 3;
    options.sample_size = 40;
  }

  static int exponent_of(const std::string& word) { return std::stoi(word.substr(1)) % 9; }
  // Powers of three, so that many pairs of counts are in one ratio.
  static double count_of(const std::string& word) { return std::pow(3, exponent_of(word)); }

  Result study() { return run_study(options, heard); }

  Vector rsm(std::size_t model, const Words& words) const {
    return reference_rsm(models[model].rows(words));
  }

  // With a second bucket of smaller samples, and a geometry.
  void ask_for_everything() {
    const Words& words = models[0].words;
    options.samples_from = {folder.write(
        "mine.txt",
        fmt::format("{},{},{},{},{}\n", words[9], words[1], words[7], words[5], words[3]))};
    options.buckets = {"all"};
    options.measures = {"knn, Pearson", "spearman", "cka,rho_a,kendall,knn"};
    options.neighbours = 3;
    options.control = "frequency";
    options.permutations = 19;
    options.per_word = true;
    folder.write("list.txt", "m0.vec\nm1.vec\nm2.vec,geometry=euclidean\n");
  }

  std::vector<SmallModel> models = related_models(3, 560);
  StudyOptions options;
  RecordingObserver heard;
};

TEST_F(FurtherMeasures, ControlsForFrequencyAndKeepsItsTies) {
  options.control = "frequency";
  const Result found = study();
  ASSERT_EQ(found.buckets[0].spearman_partial.size(), 3 * 9);
  for (std::size_t sample = 0; sample < 3; ++sample) {
    const Words words = words_of(found, sample);
    const Vector control = cells_of(words, [&](std::size_t i, std::size_t j) {
      return -std::abs(exponent_of(words[i]) - exponent_of(words[j]));
    });
    EXPECT_NEAR(found.buckets[0].spearman_partial[sample * 9 + 5],
                reference_partial(rsm(1, words), rsm(2, words), control), kAccuracy);
  }
  options.control.clear();
  EXPECT_EQ(study().buckets[0].spearman, found.buckets[0].spearman);
}

TEST_F(FurtherMeasures, ControlsForAListedModel) {
  options.control = "m1";
  const Result found = study();
  const Words words = words_of(found, 0);
  const Vector& partial = found.buckets[0].spearman_partial;
  EXPECT_NEAR(partial.at(2), reference_partial(rsm(0, words), rsm(2, words), rsm(1, words)),
              kAccuracy);
  for (const std::size_t cell : {1, 3, 4, 5, 7}) EXPECT_TRUE(std::isnan(partial[cell])) << cell;
}

TEST_F(FurtherMeasures, FindsAPrecomputedModelsColumnsByTheRowsOfItsFile) {
  // In another order than the other model's, with a repeated word and one that is not shared.
  SmallModel rated = {{models[0].words.rbegin(), models[0].words.rend()}, {}};
  rated.words[7] = rated.words[2];
  rated.words[20] = "stranger";
  const auto rating = [](std::size_t a, std::size_t b) {
    return a == b ? 0 : static_cast<double>(1 + (a * b + a + b) % 97);
  };
  for (std::size_t a = 0; a < rated.words.size(); ++a) {
    Vector& row = rated.vectors.emplace_back();
    for (std::size_t b = 0; b < rated.words.size(); ++b) row.push_back(rating(a, b));
  }
  folder.write("rated.vec", rated.text());
  folder.write("list.txt", "m0.vec\nrated.vec,geometry=precomputed\n");
  options.samples = 1;
  options.sample_size = 500;  // More rows than are read at once.
  const Result found = study();

  const Words words = words_of(found, 0);
  std::vector<std::size_t> rows(words.size());
  std::ranges::transform(words, rows.begin(), [&](const std::string& word) {
    return std::ranges::find(rated.words, word) - rated.words.begin();
  });
  const Vector cells =
      cells_of(words, [&](std::size_t i, std::size_t j) { return -rating(rows[i], rows[j]); });
  EXPECT_NEAR(found.buckets[0].spearman[1], reference_spearman_of_rsms({rsm(0, words), cells})[1],
              kAccuracy);
}

TEST_F(FurtherMeasures, StoresEachUnderItsNameWithLabelledAxes) {
  ask_for_everything();
  options.out = result;
  const Result found = study();
  EXPECT_THAT(found.method.measures, ElementsAre("pearson", "kendall", "rho_a", "cka", "knn",
                                                 "spearman_partial", "spearman_p"));
  const Result stored = read_result(result);
  EXPECT_EQ(content_of(stored), content_of(found));
  EXPECT_THAT(stored.method, testing::FieldsAre(found.method.measures, 3, 19, true, "frequency",
                                                ElementsAre("cosine", "cosine", "euclidean"),
                                                testing::IsEmpty(), testing::IsEmpty(), 0, "",
                                                testing::IsEmpty(), testing::IsEmpty()));

  const ResultReader file(result);
  const Words words = words_of(found, 2);
  const auto centred = [](Vector cells) {
    const double mean = std::reduce(cells.begin(), cells.end()) / static_cast<double>(cells.size());
    for (double& cell : cells) cell -= mean;
    return unit(cells);
  };
  const Vector pearson = file.numbers("all/pearson");
  EXPECT_NEAR(pearson.at(2 * 9 + 1), dot(centred(rsm(0, words)), centred(rsm(1, words))),
              kAccuracy);
  EXPECT_DOUBLE_EQ(file.numbers("all/pearson_mean")[1],
                   (pearson[1] + pearson[10] + pearson[19]) / 3);
  // Without ties, the two are equal.
  EXPECT_NEAR(file.numbers("all/rho_a")[1], file.numbers("all/spearman")[1], kAccuracy);
  EXPECT_THAT(file.axes("all/knn_sd"), ElementsAre("model_a:3", "model_b:3"));
  EXPECT_THAT(file.axes("mine/word_spearman"), ElementsAre("sample:1", "word:5", "pair:3"));
  EXPECT_THAT(file.texts("all/pair"), ElementsAre("m0 / m1", "m0 / m2", "m1 / m2"));
  EXPECT_THAT(file.texts("all/pair_b"), ElementsAre("m1", "m2", "m2"));

  // The first word's similarities to the others open an RSM.
  std::vector<Vector> rows = {rsm(0, words), rsm(1, words)};
  for (Vector& row : rows) row.resize(39);
  EXPECT_NEAR(file.numbers("all/word_spearman").at(240), reference_spearman_of_rsms(rows)[1],
              kAccuracy);
  EXPECT_EQ(file.numbers("all/word_count").at(80), count_of(words[0]));
  EXPECT_EQ(file.texts("all/word_pos").at(80), words[0] < "w5" ? "NOUN" : "VERB");
}

TEST_F(FurtherMeasures, ResumesWithTheSameBitsButNotUnderAnotherMethod) {
  struct Cancelled {};
  struct : Observer {
    void progress(std::string_view stage, std::size_t done, std::size_t /*total*/) override {
      if (stage == "comparing samples" && done == last) throw Cancelled{};
    }
    std::size_t last = 2;
  } impatient;
  ask_for_everything();
  options.threads = 1;
  const Result unbroken = study();
  options.out = result;
  EXPECT_THROW(run_study(options, impatient), Cancelled);

  using Options = StudyOptions;
  const std::pair<const char*, std::function<void(Options&)>> changes[] = {
      {"the further measures: pearson, kendall", [](Options& o) { o.measures = {"knn"}; }},
      {"--neighbours: 3 then, 4 now", [](Options& o) { o.neighbours = 4; }},
      {"--permutations: 19 then, 99 now", [](Options& o) { o.permutations = 99; }},
      {"--per-word: on then", [](Options& o) { o.per_word = false; }},
      {"--control: 'frequency' then, 'm0' now", [](Options& o) { o.control = "m0"; }},
      {"geometry= of model 3: euclidean then, dot now", [&](Options& o) {
         o.models = folder.write("other.txt", "m0.vec\nm1.vec\nm2.vec,geometry=dot\n");
       }}};
  for (const auto& [expected, make] : changes) {
    Options changed = options;
    make(changed);
    EXPECT_THAT(refusal([&] { run_study(changed, heard); }), Mentions(expected));
  }
  // Now the journal gets the smaller sample too.
  EXPECT_THROW(run_study(options, impatient), Cancelled);
  check_study(options, heard);
  EXPECT_EQ(content_of(study()), content_of(unbroken));
  EXPECT_THAT(heard.notes, Mentions("kept 4 of 4 samples"));
}

TEST_F(FurtherMeasures, MergesShardsIntoTheSingleRunsBits) {
  ask_for_everything();
  const Result single = study();
  std::vector<fs::path> shards;
  for (std::size_t index = 0; index < 3; ++index) {
    options.shard = {index, 3};
    options.out = shards.emplace_back(folder.path() / std::to_string(index));
    study();
  }
  EXPECT_EQ(content_of(merge_shards(shards, heard)), content_of(single));
  options.force = true;
  options.neighbours = 2;
  study();
  EXPECT_THAT(refusal([&] { merge_shards(shards, heard); }), Mentions("--neighbours: 2 in it"));
}

TEST_F(FurtherMeasures, MantelTestIsCalibratedOnUnrelatedSpacesWithHubs) {
  constexpr std::size_t kSamples = 400;
  constexpr std::size_t kWords = 30;
  std::mt19937 random(7);
  const auto draw = [&] { return static_cast<double>(random() % 256) / 128; };
  models.assign(2, {unsorted_words(kSamples * kWords), Matrix(kSamples * kWords, Vector(8))});
  for (SmallModel& model : models) {
    for (Vector& row : model.vectors) {
      const double hubness = draw();
      for (double& number : row) number = draw() - 1 + hubness;
    }
  }
  write_models(folder, models);
  options.samples = kSamples;
  options.sample_size = kWords;
  options.permutations = 99;
  const BucketResult found = study().buckets[0];

  std::array<double, 4> quarters = {};
  double significant = 0;
  double nominally_significant = 0;
  for (std::size_t cell = 1; cell < 4 * kSamples; cell += 4) {
    const double p = found.spearman_p.at(cell);
    ++quarters.at((std::lround(p * 100) - 1) / 25);
    significant += p <= 0.05 ? 1 : 0;
    nominally_significant += nominal_p(found.spearman[cell], pair_count(kWords)) <= 0.05 ? 1 : 0;
  }
  // The counts are binomial, and may stray by three standard deviations.
  EXPECT_NEAR(significant, 0.05 * kSamples, 3 * std::sqrt(kSamples * 0.05 * 0.95));
  EXPECT_THAT(quarters, testing::Each(testing::DoubleNear(0.25 * kSamples,
                                                          3 * std::sqrt(kSamples * 0.25 * 0.75))));
  // These spaces do fool a test that takes the cells to be independent.
  EXPECT_GT(nominally_significant, 0.3 * kSamples);
}

TEST_F(FurtherMeasures, MantelTestGoesByTheSeedAndTheSamplesWords) {
  std::ranges::reverse(models[1].vectors);  // Unrelated, so that p is not always the least.
  models.pop_back();
  write_models(folder, models);
  options.permutations = 999;
  options.samples = 6;
  options.out = result;
  const auto p_of = [](const Result& found) {
    Vector p;
    for (std::size_t at = 1; at < 24; at += 4) p.push_back(found.buckets[0].spearman_p.at(at));
    return p;
  };
  const Vector first = p_of(study());
  options.out.clear();
  options.samples.reset();
  options.samples_from = {result};
  options.threads = 3;
  EXPECT_EQ(p_of(study()), first);
  options.seed = 1;
  const Vector second = p_of(study());
  EXPECT_NE(second, first);
  // Four standard deviations of the difference of two shares of 1000.
  EXPECT_THAT(second, testing::Pointwise(testing::DoubleNear(4 * std::sqrt(0.5 / 1000)), first));
}

TEST_F(FurtherMeasures, RefusesWhatCannotBeMeasured) {
  folder.write("two.txt", "m0.vec\nfrequency,m1.vec\n");
  folder.write("three.txt", "a,b,c\n");
  folder.write("few.tsv", "word\tcount\nw0\t5\n");
  folder.write("study.toml", "measure = [\"cka\", \"knn\"]\nneighbours = 60\nper-word = true\n");
  for (const auto& [arguments, message] : std::vector<std::pair<const char*, const char*>>{
           {"--measure cka,pearsn", "did you mean 'pearson'?"},
           {"--measure spearman_partial", "--control adds that"},
           {"--measure knn --neighbours 0", "--neighbours cannot be 0"},
           {"--measure knn --neighbours 50", "--neighbours 49 or less"},
           {"--config study.toml", "60 neighbours"},
           {"--measure knn --samples-from three.txt", "only 3 words"},
           {"--permutations 99999999999", "--permutations cannot be"},
           {"--control m3", "one of m0, m1, m2"},
           {"--control frequency", "--lexicon"},
           {"--control frequency --lexicon few.tsv", "no count above 0 for"},
           {"--models two.txt --control m0", "only one model to compare"},
           {"--models two.txt --control frequency --lexicon few.tsv", "another name"}}) {
    expect_refusal(small + arguments, message);
  }
  ASSERT_EQ(run(small + "--neighbours 5"), 0) << err;
  EXPECT_THAT(err, Mentions("--neighbours has no effect"));
}

// If this fails, users' files no longer open: fix the code, and never renew the files.
TEST_F(FurtherMeasures, OpensTheirFilesOfFormat1) {
  fs::copy(RSA_FORMAT_1, folder.path(),
           fs::copy_options::recursive | fs::copy_options::overwrite_existing);
  const fs::path old = folder.path() / "measures";
  const Result stored = read_result(old / "result.h5");
  EXPECT_THAT(stored.method, testing::FieldsAre(testing::SizeIs(7), 2, 19, true, "frequency",
                                                ElementsAre("cosine", "cosine", "euclidean"),
                                                testing::IsEmpty(), testing::IsEmpty(), 0, "",
                                                testing::IsEmpty(), testing::IsEmpty()));
  EXPECT_EQ(stored.buckets.at(0).kendall, ResultReader(old / "result.h5").numbers("all/kendall"));
  EXPECT_EQ(content_of(merge_shards(std::array{old / "shard-0.h5", old / "shard-1.h5"}, heard)),
            content_of(stored));

  const int status = shell(R"(cd measures && "$RSA" --config study.toml)");
  if (err.find("Device: cpu (AVX") == std::string::npos) {
    EXPECT_THAT(err, Mentions("the kind of device: cpu (AVX2 or AVX-512) then"));
    GTEST_SKIP() << "resuming these files needs a processor with AVX2";
  }
  ASSERT_EQ(status, 0) << err;
  EXPECT_THAT(err, Mentions("kept 2 of 2 samples"));
  EXPECT_EQ(content_of(read_result(old / "rsa.h5")), content_of(stored));
  // Published p-values must come out the same.
  ASSERT_EQ(shell(R"(cd measures && "$RSA" --config study.toml --out new.h5)"), 0) << err;
  EXPECT_THAT(read_result(old / "new.h5").buckets[0].spearman_p,
              testing::Pointwise(testing::NanSensitiveDoubleEq(), stored.buckets[0].spearman_p));
}

}  // namespace
}  // namespace rsa::test
