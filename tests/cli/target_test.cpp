#include <array>
#include <atomic>
#include <cmath>
#include <nlohmann/json.hpp>

#include "base/statistics.hpp"
#include "cli/program.hpp"
#include "formats/results/bucket_values.hpp"
#include "math/distributions.hpp"
#include "rsa/study.hpp"

namespace rsa::test {
namespace {

using nlohmann::json;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::StartsWith;

class Target : public Program {
 protected:
  Target() {
    write_models(folder, related_models(6, 300));
    list("");
  }

  void list(std::string_view field_of_first) const {
    folder.write("list.txt",
                 fmt::format("m0.vec {}\nm1.vec group=people\nm2.vec\nm3.vec group=people\n"
                             "m4.vec group=people\nm5.vec\n",
                             field_of_first));
  }

  json scores(const std::string& options, const std::string& bucket = "all") {
    EXPECT_EQ(run(options + " --force"), 0) << err;
    return scores_in("rsa.h5", bucket);
  }

  json scores_in(std::string_view file, const std::string& bucket = "all") {
    EXPECT_EQ(run(fmt::format("summary {} --json", file)), 0) << err;
    return json::parse(out)["target"][bucket];
  }

  void expect_same_values(const Result& expected) const {
    const BucketResult found = read_result(result).buckets[0];
    const BucketResult& bucket = expected.buckets[0];
    EXPECT_EQ(values_in(found, "spearman_se"), values_in(bucket, "spearman_se"));
    EXPECT_EQ(found.noise_ceiling, bucket.noise_ceiling);
    EXPECT_EQ(found.word_spearman, bucket.word_spearman);
    EXPECT_EQ(found.target_replicates, bucket.target_replicates);
    // NaN where one member alone is drawn.
    EXPECT_THAT(found.ceiling_replicates,
                testing::Pointwise(testing::NanSensitiveFloatEq(), bucket.ceiling_replicates));
  }
};

// rsatoolbox/make.py wrote both the inputs and the expected values.
class Rsatoolbox : public Target {
 protected:
  static constexpr std::array kModels = {"good", "fair", "poor"};

  void expect_same_scores(const std::string& options, const char* their_case) {
    ours =
        scores(fmt::format("--models '{0}/list.txt' --samples-from '{0}/all.txt' --device cpu {1}",
                           RSA_TOOLBOX_CASE, options));
    theirs = expected[their_case];
    EXPECT_EQ(ours["df"], theirs["df"]);
    for (std::size_t i = 0; i < kModels.size(); ++i) {
      for (const char* name : {"mean", "se", "p_zero"})
        expect_near(ours["models"][kModels[i]], name, i);
    }
  }

  // `share` is of the t statistic.
  void expect_same_pairs_and_ceiling(double share) {
    for (std::size_t i = 0; i < 2; ++i) {
      EXPECT_NEAR(ours["ceiling"][i].get<double>(), theirs["ceiling"][i].get<double>(), 1e-12);
    }
    const auto t_of = [&](double p) { return t_quantile(p / 2, theirs["df"]); };
    for (std::size_t i = 0; i < kModels.size(); ++i) {
      for (const char* name : {"p", "p_fdr"}) expect_near(ours["pairs"][i], name, i);
      EXPECT_NEAR(t_of(ours["models"][kModels[i]]["p_ceiling"]) / t_of(theirs["p_ceiling"][i]), 1,
                  share);
    }
  }

  // Replicates are stored in float32.
  void expect_near(const json& of, const char* name, std::size_t i) {
    EXPECT_NEAR(of[name].get<double>() / theirs[name][i].get<double>(), 1, 1e-5)
        << name << ' ' << i;
  }

  const json expected = json::parse(contents(RSA_TOOLBOX_CASE "/expected.json"));
  json ours;
  json theirs;
};

TEST_F(Rsatoolbox, AgreesOnResamplingWordsAndRaters) {
  expect_same_scores("--target raters --bootstrap 200", "dual");
  // It ranks the pooled ranks again in each replicate, which moves the ceiling's error a little.
  expect_same_pairs_and_ceiling(0.1);
}

TEST_F(Rsatoolbox, AgreesOverRatersAlone) {
  expect_same_scores("--target raters", "fixed");
  expect_same_pairs_and_ceiling(1e-9);
}

TEST_F(Rsatoolbox, AgreesOnResamplingWordsAlone) {
  expect_same_scores("--target raters.0 --bootstrap 200", "first");
  const Result found = read_result(result);
  for (std::size_t i = 0; i < 3; ++i) {
    EXPECT_NEAR(values_in(found.buckets[0], "spearman_se")[3 * found.models.size() + i],
                expected["spearman_se"][i].get<double>(), 1e-12);
  }
}

TEST_F(Target, LeavesRhoAloneAndGoesByNeitherThreadsNorShardsNorAStop) {
  const std::string plain = "--models list.txt --device cpu --samples 9 --sample-size 12 ";
  const std::string study = plain + "--per-word --bootstrap 20 --target people ";
  ASSERT_EQ(run(study + "--threads 3 --out whole.h5"), 0) << err;
  const Result whole = read_result(folder.path() / "whole.h5");
  EXPECT_THAT(whole.method.target_models, ElementsAre(1, 3, 4));
  EXPECT_EQ(whole.buckets[0].target_replicates.size(), 9 * 3 * 20 * 3);
  ASSERT_EQ(run(plain + "--out plain.h5"), 0) << err;
  EXPECT_EQ(read_result(folder.path() / "plain.h5").buckets[0].spearman, whole.buckets[0].spearman);

  ASSERT_EQ(run(study + "--shard 0/2 --out a.h5"), 0) << err;
  ASSERT_EQ(run(study + "--shard 1/2 --out b.h5"), 0) << err;
  ASSERT_EQ(run("merge a.h5 b.h5 --out rsa.h5"), 0) << err;
  expect_same_values(whole);
  std::filesystem::remove(result);

  struct Tiring : Observer {
    void progress(std::string_view stage, std::size_t done, std::size_t /*total*/) override {
      if (stage == "comparing samples" && done > 1) is_tired = true;
    }
    bool stop_requested() const override { return is_tired; }
    std::atomic<bool> is_tired = false;
  } tiring;
  StudyOptions options;
  options.models = folder.path() / "list.txt";
  options.samples = 9;
  options.sample_size = 12;
  options.per_word = true;
  options.bootstrap = 20;
  options.target = "people";
  options.device = "cpu";
  options.threads = 1;
  options.out = result;
  ASSERT_THROW(run_study(options, tiring), Stopped);
  expect_refusal(study + "--bootstrap 30", "--bootstrap: 20 then, 30 now");
  list("group=people");
  expect_refusal(study, "--target: 'people' (model 2, 4, 5) then, 'people' (model 1, 2, 4, 5) now");
  list("");
  ASSERT_EQ(run(study), 0) << err;
  EXPECT_THAT(err, HasSubstr("Resuming"));
  expect_same_values(whole);
}

// If this fails, users' files no longer open: fix the code, and never renew the files.
TEST_F(Target, OpensItsFilesOfFormat1) {
  using std::filesystem::copy_options;
  std::filesystem::copy(RSA_FORMAT_1, folder.path(),
                        copy_options::recursive | copy_options::overwrite_existing);
  const json stored = scores_in("target/result.h5");
  EXPECT_NEAR(stored["models"]["few"]["mean"].get<double>(), 0.601, 5e-4);
  EXPECT_NEAR(stored["models"]["few"]["se"].get<double>(), 0.367, 5e-4);
  EXPECT_NEAR(stored["ceiling"][1].get<double>(), 0.658, 5e-4);

  const int status = run("--config target/study.toml --out target/rsa.h5");
  if (err.find("Device: cpu (AVX") == std::string::npos) {
    GTEST_SKIP() << "resuming these files needs a processor with AVX2";
  }
  ASSERT_EQ(status, 0) << err;
  EXPECT_THAT(err, HasSubstr("kept 2 of 2 samples"));
  EXPECT_EQ(scores_in("target/rsa.h5"), stored);
  ASSERT_EQ(run("--config target/study.toml --shard 1/2 --out second.h5"), 0) << err;
  ASSERT_EQ(run("merge target/shard-0.h5 second.h5 --out merged.h5"), 0) << err;
  EXPECT_EQ(scores_in("merged.h5"), stored);
}

TEST_F(Target, OfOneModelHasErrorsOverSamplesAndNoCeiling) {
  const json found =
      scores("--models list.txt --device cpu --samples 5 --sample-size 30 --target m2");
  const Result stored = read_result(result);
  Vector rho;
  for (std::size_t sample = 0; sample < 5; ++sample)
    rho.push_back(stored.buckets[0].spearman[36 * sample + 2]);
  EXPECT_NEAR(found["models"]["m0"]["mean"].get<double>(), summarise(rho).mean, 1e-15);
  EXPECT_NEAR(found["models"]["m0"]["se"].get<double>(), summarise(rho).sd / std::sqrt(5), 1e-15);
  EXPECT_EQ(found["df"], 4);
  EXPECT_TRUE(found["ceiling"][0].is_null() && found["models"]["m0"]["p_ceiling"].is_null());
  EXPECT_EQ(found["pairs"].size(), 10);
}

TEST_F(Target, GainsNothingFromDrawingTheSameWordsAgain) {
  const auto se = [&](int samples) {
    return scores(
               fmt::format("--models list.txt --device cpu --bucket few=rank:1-41 --sample-size 40 "
                           "--target m2 --bootstrap 400 --samples {}",
                           samples),
               "few")["models"]["m0"]["se"]
        .get<double>();
  };
  // Six disjoint samples would give 0.41.
  EXPECT_NEAR(se(6) / se(1), 1, 0.15);
}

TEST_F(Target, HasNoScoreForAModelThatSkipsTheBucket) {
  const std::string study = small + "--target people --bootstrap 50";
  const json all = scores(study);
  list("skip=all");
  const json found = scores(study);
  EXPECT_TRUE(found["models"]["m0"]["mean"].is_null() && found["models"]["m0"]["se"].is_null());
  EXPECT_TRUE(std::isnan(read_result(result).buckets[0].target_replicates[0]));
  EXPECT_EQ(found["models"]["m2"], all["models"]["m2"]);
  EXPECT_TRUE(found["pairs"][0]["p_fdr"].is_null());
  EXPECT_EQ(found["pairs"][2]["p_fdr"], all["pairs"][2]["p"]);
}

TEST_F(Target, TestsAPartialModelByTheWordsThatItHas) {
  SmallModel few = related_models(1, 300)[0];
  few.words.resize(8);
  folder.write("m0.vec", few.text());
  list("partial=yes");
  const json found = scores(
      "--models list.txt --device cpu --bucket few=rank:1-40 --sample-size all --target m2 "
      "--bootstrap 50",
      "few")["models"];
  EXPECT_EQ(found["m0"]["df"], 7);
  EXPECT_EQ(found["m5"]["df"], 39);
  EXPECT_GT(found["m0"]["se"], found["m5"]["se"]);
}

TEST_F(Target, IsSummarisedAsTextAndAsCsv) {
  folder.write("study.toml", "bootstrap = 50\ntarget = 'people'\nsamples = 1\n");
  ASSERT_EQ(run("--models list.txt --device cpu --sample-size 40 --config study.toml"), 0) << err;
  ASSERT_EQ(run("summary rsa.h5"), 0) << err;
  EXPECT_THAT(out,
              Mentions("bootstrap se", "Spearman's rho with 'people' in 'all'", "noise ceiling is",
                       "the target's 3 models and the words, resampled 50 times", "over 3 pairs",
                       "uncertain by 10%"));
  ASSERT_EQ(run("summary rsa.h5 --target --csv"), 0) << err;
  EXPECT_THAT(out, StartsWith("bucket,model,mean,se,ci_low,ci_high,p_zero,p_ceiling,ceiling_low,"
                              "ceiling_high,df\nall,m0,"));
  ASSERT_EQ(run("summary rsa.h5 --differences --csv"), 0) << err;
  EXPECT_THAT(out, StartsWith("bucket,model_a,model_b,difference,se,p,p_fdr\nall,m0,m2,"));
  ASSERT_EQ(run("summary rsa.h5 --csv"), 0) << err;
  const double se = values_in(read_result(result).buckets[0], "spearman_se")[1];
  EXPECT_THAT(out, Mentions("samples,se\n", fmt::format(",1,{}\n", se)));
  EXPECT_EQ(run("summary rsa.h5 --target --words"), 2);
}

TEST_F(Target, RefusesWhatCannotWork) {
  expect_refusal(small + "--target peple", "did you mean 'people'?");
  expect_refusal(small + "--bootstrap 1", "--bootstrap");
  expect_refusal("--models list.txt --whole --bootstrap 9",
                 "--whole cannot be combined with --bootstrap");
  expect_refusal("--models list.txt --whole --target people", "use --sample-size all");
  list("group=m2");
  expect_refusal(small + "--target m2", "may mean the group or the model");
  list("group=people skip=all");
  expect_refusal(small + "--target people", "model 'm0' has skip=");
  ASSERT_EQ(run(small), 0) << err;
  EXPECT_EQ(run("summary rsa.h5 --target"), 2);
  EXPECT_THAT(err, HasSubstr("run the study again with --target GROUP"));
}

}  // namespace
}  // namespace rsa::test
