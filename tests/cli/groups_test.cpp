#include <array>
#include <atomic>
#include <cmath>
#include <nlohmann/json.hpp>

#include "cli/program.hpp"
#include "formats/results/bucket_values.hpp"
#include "rsa/study.hpp"

namespace rsa::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

class ModelFields : public Program {
 protected:
  ModelFields() { write_models(folder, related_models(4, 300)); }

  void list(const std::array<const char*, 4>& fields) const {
    std::string text;
    for (std::size_t i = 0; i < fields.size(); ++i)
      text += fmt::format("m{}.vec {}\n", i, fields[i]);
    folder.write("list.txt", text);
  }

  // Stops a run of 20 samples of 10 words after the first.
  void leave_a_journal() const {
    struct Tiring : Observer {
      void progress(std::string_view stage, std::size_t done, std::size_t /*total*/) override {
        if (stage == "comparing samples" && done > 0) is_tired = true;
      }
      bool stop_requested() const override { return is_tired; }
      std::atomic<bool> is_tired = false;
    } tiring;
    StudyOptions options;
    options.models = folder.path() / "list.txt";
    options.samples = 20;
    options.sample_size = 10;
    options.device = "cpu";
    options.threads = 1;
    options.out = result;
    ASSERT_THROW(run_study(options, tiring), Stopped);
  }
};

TEST_F(ModelFields, SeveralListsAreReadInOrder) {
  std::filesystem::create_directory(folder.path() / "more");
  folder.write("list.txt", "m2.vec\n");
  folder.write("more/list.txt", "../m0.vec\n../m1.vec\n");
  folder.write("clash.txt", "m0,m3.vec\n");
  expect_refusal(small + "--models more/list.txt clash.txt",
                 "two models are named 'm0': one in more/list.txt, and one in clash.txt");
  expect_refusal(small + "--models list.txt list.txt", "name each list once");
  EXPECT_EQ(run(small + "--models list.txt more/list.txt --out more/list.txt --force"), 2);
  ASSERT_EQ(run(small + "--models list.txt more/list.txt"), 0) << err;
  EXPECT_THAT(read_result(result).models, ElementsAre("m2", "m0", "m1"));
  ASSERT_EQ(run(small + "--models clash.txt list.txt --models more/list.txt --force"), 0) << err;
  EXPECT_THAT(read_result(result).models, ElementsAre("m0", "m1")) << "the last option counts";

  folder.write("more/study.toml", "models = ['list.txt', '../list.txt']\nsample-size = 50\n");
  ASSERT_EQ(run("--config more/study.toml --device cpu --force"), 0) << err;
  EXPECT_THAT(read_result(result).models, ElementsAre("m0", "m1", "m2"));
}

TEST_F(ModelFields, TheSummaryTellsOfAPartialModelsWords) {
  SmallModel third = related_models(3, 300)[2];
  third.words.resize(100);
  folder.write("m2.vec", third.text());
  list({"", "", "partial=maybe", ""});
  expect_refusal(small, "partial= cannot be 'maybe'");
  folder.write("list.txt", "path,partial\nm0.vec,FALSE\nm1.vec,\nm2.vec,TRUE\n");
  ASSERT_EQ(run("--models list.txt --device cpu --sample-size all"), 0) << err;
  ASSERT_EQ(run("summary rsa.h5"), 0) << err;
  EXPECT_THAT(out, HasSubstr("33% for 'm2'"));
  ASSERT_EQ(run("summary rsa.h5 --csv"), 0) << err;
  EXPECT_THAT(out, Mentions(",words_used\n", ",300\n", ",100\n"));
  ASSERT_EQ(run("summary rsa.h5 --json"), 0) << err;
  EXPECT_EQ(nlohmann::json::parse(out)["buckets"]["all"]["spearman"]["coverage"],
            nlohmann::json({{"m2", 1.0 / 3}}));
}

TEST_F(ModelFields, ANominalPGoesByThePairsWords) {
  // Of three words, two of the three cells swap places: rho is 0.5, significant only of more.
  folder.write("m0.vec", "a 1 0\nb 9 1\nc 1 1\nd 2 7\ne 3 5\nf 1 8\ng 7 5\n");
  folder.write("m1.vec", "a 1 0\nb 2 1\nc 1 1\n");
  folder.write("list.txt", "m0.vec\nm1.vec,partial=yes\n");
  folder.write("pairs.txt", "m0,m1\n");
  ASSERT_EQ(run("--models list.txt --device cpu --sample-size all"), 0) << err;
  ASSERT_EQ(run("summary rsa.h5 --pairs pairs.txt"), 0) << err;
  EXPECT_EQ(out, "m0\tm1\t0.5\tall\t1\n");
}

TEST_F(ModelFields, GroupsAreSummarisedWithinAndBetween) {
  folder.write("list.txt", "path,group\nm0.vec,x\nm1.vec,y\nm2.vec,x\nm3.vec,\n");
  ASSERT_EQ(run(small), 0) << err;
  const Result found = read_result(result);
  EXPECT_THAT(found.groups, ElementsAre("x", "y", "x", ""));
  const auto mean = [&](std::size_t a, std::size_t b) {
    const std::vector<double>& rho = found.buckets[0].spearman;
    return (rho[4 * a + b] + rho[16 + 4 * a + b]) / 2;
  };
  ASSERT_EQ(run("summary rsa.h5 --json"), 0) << err;
  const auto groups = nlohmann::json::parse(out)["groups"]["all"]["spearman"];
  ASSERT_EQ(groups.size(), 2);
  EXPECT_EQ(groups[0]["b"], "x");
  EXPECT_DOUBLE_EQ(groups[0]["mean"], mean(0, 2));
  EXPECT_EQ(groups[1]["b"], "y");
  EXPECT_EQ(groups[1]["pairs"], 2);
  EXPECT_DOUBLE_EQ(groups[1]["mean"], (mean(0, 1) + mean(1, 2)) / 2);

  ASSERT_EQ(run("summary rsa.h5"), 0);
  EXPECT_THAT(out, testing::AllOf(HasSubstr("between groups"), Not(HasSubstr("of each pair"))));
  ASSERT_EQ(run("summary rsa.h5 --matrix"), 0);
  EXPECT_THAT(out, HasSubstr(fmt::format("3  m2     {:.3f}  {:.3f}\n", mean(0, 2), mean(1, 2))));
  ASSERT_EQ(run("summary rsa.h5 --groups --csv"), 0);
  EXPECT_THAT(out, Mentions("group_a,group_b,mean,median,sd,pairs\nall,spearman,x,x,"));
}

TEST_F(ModelFields, GroupsMayChangeDuringARunAndAfterIt) {
  const std::string study = small + "--samples 20 --sample-size 10";
  leave_a_journal();
  list({"group=a", "", "", ""});
  ASSERT_EQ(run(study), 0) << err;
  EXPECT_THAT(err, HasSubstr("Resuming"));
  const Result before = read_result(result);
  list({"group=b", "group=b", "", ""});
  ASSERT_EQ(run(study), 0) << err;
  EXPECT_THAT(err, HasSubstr("Nothing is left to do"));
  EXPECT_THAT(read_result(result).groups, ElementsAre("b", "b", "", ""));
  EXPECT_EQ(read_result(result).buckets[0].spearman, before.buckets[0].spearman);

  // Without its checksum, as after an edit.
  std::filesystem::resize_file(result, std::filesystem::file_size(result) - 32);
  const std::string edited = contents(result);
  list({"group=c", "", "", ""});
  ASSERT_EQ(run(study), 0) << err;
  EXPECT_THAT(err, HasSubstr("keeps its earlier groups"));
  EXPECT_EQ(contents(result), edited);
}

TEST_F(ModelFields, ShardsMustAgreeOnAllButGroups) {
  list({"group=a", "center=mean", "skip=all", ""});
  ASSERT_EQ(run(small + "--shard 0/2 --out 0.h5"), 0) << err;
  list({"group=a", "center=zscore", "", ""});
  ASSERT_EQ(run(small + "--shard 1/2 --out 1.h5"), 0) << err;
  EXPECT_EQ(run("merge 0.h5 1.h5 --out rsa.h5"), 2);
  EXPECT_THAT(err, Mentions("center= of model 2", "skip= of model 3"));
  list({"group=b", "center=mean", "skip=all", ""});
  ASSERT_EQ(run(small + "--shard 1/2 --out 1.h5 --force"), 0) << err;
  ASSERT_EQ(run("merge 1.h5 0.h5 --out rsa.h5"), 0) << err;
  EXPECT_THAT(err, HasSubstr("1.h5 has other groups than 0.h5"));
  const Result merged = read_result(result);
  EXPECT_THAT(merged.groups, ElementsAre("a", "", "", ""));
  EXPECT_THAT(merged.method.centers, ElementsAre("none", "mean", "none", "none"));
  EXPECT_THAT(merged.method.skipped.at(2), ElementsAre("all"));
}

TEST_F(ModelFields, ASkippedModelIsBlankAndLeavesTheOthersAlone) {
  const std::string study =
      small + "--bucket all high-freq low-freq --measure pearson,knn --permutations 19 --per-word";
  ASSERT_EQ(run(study + " --out full.h5"), 0) << err;
  list({"", "skip=low-freq,mid-freq skip=high-freq", "", ""});
  ASSERT_EQ(run(study), 0) << err;
  EXPECT_THAT(err, Not(HasSubstr("warning")));
  const Result full = read_result(folder.path() / "full.h5");
  const Result found = read_result(result);
  EXPECT_EQ(found.words, full.words);
  for (std::size_t bucket = 0; bucket < 3; ++bucket) {
    const auto expect_cell = [&](double value, double otherwise, bool has_model) {
      const bool is_blank = std::isnan(otherwise) || (bucket > 0 && has_model);
      EXPECT_TRUE(is_blank ? std::isnan(value) : value == otherwise);
    };
    for (const std::string& measure : stored_measures(full.method)) {
      const std::vector<double>& values = values_in(found.buckets[bucket], measure);
      for (std::size_t at = 0; at < values.size(); ++at) {
        expect_cell(values[at], values_in(full.buckets[bucket], measure)[at],
                    at % 4 == 1 || at / 4 % 4 == 1);
      }
    }
    const std::vector<float>& words = found.buckets[bucket].word_spearman;
    for (std::size_t at = 0; at < words.size(); ++at) {
      expect_cell(words[at], full.buckets[bucket].word_spearman[at],
                  at % 6 == 0 || at % 6 == 3 || at % 6 == 4);
    }
  }
  ASSERT_EQ(run("summary rsa.h5"), 0);
  EXPECT_THAT(out, testing::AllOf(HasSubstr("'m1' in 'low-freq'"), Not(HasSubstr("constant"))));
  EXPECT_EQ(run("report rsa.h5 --out report"), 0) << err;
}

TEST_F(ModelFields, ASlipInSkipIsNoticed) {
  list({"skip=low-frq", "", "", ""});
  ASSERT_EQ(run(small + "--quiet"), 0);
  EXPECT_THAT(err, Mentions("'low-frq', which is no bucket", "did you mean 'low-freq'?"));
}

TEST_F(ModelFields, APoolMayBeItsOwnSample) {
  folder.write("s.toml", "sample-size = 'all'\nbucket = ['all', 'top=rank:1-7']\n");
  const std::string study = "--models list.txt --device cpu --config s.toml ";
  expect_refusal(study + "--measure knn", "a sample has only 7 words");
  expect_refusal(study + "--bucket two=rank:1-2", "--sample-size all takes 3 to 32000");
  ASSERT_EQ(run(study), 0) << err;
  const Result found = read_result(result);
  EXPECT_EQ(found.buckets[0].samples.word_ids.size(), 300);
  EXPECT_EQ(found.buckets[1].samples.sample_size, 7);
  ASSERT_EQ(run(study), 0) << err;
  EXPECT_THAT(err, HasSubstr("Nothing is left to do"));
}

TEST_F(ModelFields, APoolTooLargeForOneSamplePointsToWhole) {
  std::string rows;
  for (const std::string& word : unsorted_words(32'001)) rows += word + " 1 2\n";
  folder.write("big.vec", rows);
  folder.write("list.txt", "a,big.vec\nb,big.vec\n");
  expect_refusal("--models list.txt --sample-size all", "--whole compares every pair");
}

}  // namespace
}  // namespace rsa::test
