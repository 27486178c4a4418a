#include "report/analysis/factor_study.hpp"

#include <fmt/format.h>

#include <cmath>
#include <nlohmann/json.hpp>

#include "report/analysis/factor_json.hpp"
#include "report/analysis/factor_output.hpp"
#include "report/analysis/score_files.hpp"
#include "report/drawn_text.hpp"
#include "report/factor_report.hpp"
#include "support/recording_observer.hpp"
#include "support/study_files.hpp"
#include "tasks/factors.hpp"

namespace rsa::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::IsNan;
using testing::IsSupersetOf;
using testing::Not;

// Observation i has the level i / period % levels.
Factor cycling(const std::string& name, std::size_t levels, std::size_t period, std::size_t count) {
  Factor factor = {name, {}, {}};
  for (std::size_t level = 0; level < levels; ++level)
    factor.levels.push_back(fmt::format("{}{}", name, level));
  for (std::size_t i = 0; i < count; ++i) factor.level_of.emplace_back(i / period % levels);
  return factor;
}

std::string leaves_of(const TreeNode& node) {
  if (node.children.empty()) return fmt::format("{}:{:.4f} ", node.count, node.mean);
  return fmt::format("{}( {}{}) ", node.factor, leaves_of(node.children[0]),
                     leaves_of(node.children[1]));
}

// In R, with rpart 4.1.19:
//   i <- 0:239; a <- i %% 5; b <- i %/% 5 %% 3; c <- i %/% 15 %% 2
//   y <- (a * 3) %% 5 * 2 + (b == 1) * (a < 3) * 4 + c + (i * 37) %% 11 / 2
//   rpart(y ~ factor(a) + factor(b) + factor(c), cp = CP)
TEST(RegressionTree, IsRparts) {
  const std::vector factors = {cycling("a", 5, 1, 240), cycling("b", 3, 5, 240),
                               cycling("c", 2, 15, 240)};
  std::vector<double> values;
  for (int i = 0; i < 240; ++i) {
    const int a = i % 5;
    const int whole = a * 3 % 5 * 2 + (i / 5 % 3 == 1 && a < 3 ? 4 : 0) + i / 15 % 2;
    values.push_back(whole + (i * 37 % 11) / 2.0);
  }
  const RegressionTree tree = fit_tree(values, factors);
  EXPECT_EQ(leaves_of(tree.root),
            "a( b( a( 32:2.9531 a( 32:5.0000 32:7.0469 ) ) a( 32:7.0000 16:9.0000 ) ) "
            "b( a( 32:9.0625 32:10.9375 ) 32:12.0000 ) ) ");
  EXPECT_NEAR(tree.r2, 0.748963965232, 1e-10);
  EXPECT_THAT(tree.root.children.at(0).levels, ElementsAre("a0", "a2", "a4"));
  EXPECT_NEAR(fit_tree(values, factors, 0.001).r2, 0.773632856499, 1e-10);
}

TEST(RegressionTree, KeepsAWeakSplitOnlyForAnInteractionBelowIt) {
  const std::vector factors = {cycling("a", 2, 1, 80), cycling("b", 2, 2, 80)};
  std::vector<double> crossed;
  std::vector<double> added;
  for (int i = 0; i < 80; ++i) {
    crossed.push_back((i % 2 + i / 2) % 2 * 100 + i % 2);
    added.push_back(i / 2 % 2 * 100 + i % 2);
  }
  EXPECT_EQ(fit_tree(crossed, factors).r2, 1);
  EXPECT_EQ(leaves_of(fit_tree(added, factors).root), "b( 40:0.5000 40:100.5000 ) ");
}

TEST(RegressionTree, NeedsEnoughObservationsAndGivesTheLevellessALevel) {
  const auto children = [](std::size_t count, std::size_t levelless) {
    Factor factor = cycling("a", 1, 1, count);
    std::fill_n(factor.level_of.begin(), levelless, std::nullopt);
    std::vector<double> values(count, 1);
    std::fill_n(values.begin(), levelless, 0);
    return fit_tree(values, {&factor, 1}).root.children;
  };
  EXPECT_THAT(children(20, 7).at(0).levels, ElementsAre("(none)"));
  EXPECT_THAT(children(19, 7), IsEmpty());
  EXPECT_THAT(children(20, 6), IsEmpty());
  EXPECT_THAT(fit_tree(std::vector(40, 3.0), std::vector{cycling("a", 2, 1, 40)}).r2, IsNan());
}

class ScoreFiles : public testing::Test {
 protected:
  ScoreSheet read(const std::vector<std::string>& texts,
                  const std::vector<std::string>& metrics = {}) {
    std::vector<std::filesystem::path> files;
    files.reserve(texts.size());
    for (const std::string& text : texts)
      files.push_back(folder.write(fmt::format("{}.csv", files.size()), text));
    return read_score_files(files, metrics);
  }

  TempFolder folder;
};

TEST_F(ScoreFiles, JoinByNameAndKeepOneMetricAndNoSection) {
  const std::vector<std::string> files = {
      "model,dataset,task,metric,score,coverage\n"
      "a,ws,similarity,pearson,0.9,1\n"
      "a,ws,similarity,spearman,0.125,1\n"
      "'=b,ws,similarity,spearman,-0.5,1\n"
      "a,google/past,analogy,3cosadd,0.3,1\n"
      "a,google,analogy,3cosadd,,0\n",
      "My "
      "scores\nScore;Task;Dataset;Model;Baseline\n0,250;sentiment;ws;c;1\nNA;sentiment;ws;a;1\n"};
  const ScoreSheet sheet = read(files);
  EXPECT_THAT(sheet.models, ElementsAre("a", "=b", "c"));
  ASSERT_EQ(sheet.datasets.size(), 3);
  EXPECT_THAT(sheet.datasets[0].by_model, ElementsAre(0.125, -0.5, IsNan()));
  EXPECT_EQ(sheet.datasets[1].dataset, "google");
  EXPECT_EQ(sheet.datasets[2].dataset, "ws (sentiment)");
  EXPECT_THAT(sheet.datasets[2].by_model, ElementsAre(IsNan(), IsNan(), 0.25));
  EXPECT_EQ(read(files, {"pearson"}).datasets[0].by_model[0], 0.9);
  EXPECT_THAT(refusal([&] { read(files, {"f1"}); }), Mentions("'f1'", "pearson, spearman"));
}

TEST_F(ScoreFiles, MayHaveRowNamesOrBeJoinedEndToEnd) {
  for (const char* text :
       {"\"model\" \"dataset\" \"score\"\n\"1\" \"a\" \"x\" 1\n\"2\" \"b\" \"x\" 2\n",
        "model,dataset,score\na,x,1\nscore,model,dataset\n2,b,X\n1,a,x\n"}) {
    EXPECT_THAT(read({text}).datasets.at(0).by_model, ElementsAre(1, 2)) << text;
  }
}

TEST_F(ScoreFiles, AreRefusedWithTheLineAndTheCause) {
  const auto refused = [&](const std::string& rows) {
    return refusal([&] { read({"model,dataset,score\n" + rows}); });
  };
  EXPECT_THAT(refused("a,x,good\n"), Mentions("line 2", "'good' is no number"));
  EXPECT_THAT(refused("a,x,0,5\n"), Mentions("line 2", "4 cells"));
  EXPECT_THAT(refused("a,x,1\nb,0.5\n"), Mentions("line 3", "2 cells"));
  EXPECT_THAT(refused(",x,1\n"), HasSubstr("model has no name"));
  EXPECT_THAT(refused("a,x,1\na,x,2\n"), Mentions("line 3", "another score", "0.csv, line 2"));
  EXPECT_THAT(refused(""), HasSubstr("no scores"));
  EXPECT_THAT(refusal([&] { read({"a,x,1\n"}); }), HasSubstr("header is missing"));
}

// Of ten models, the five of type <a> are the better on four datasets of similarity, and the worse
// on two extrinsic ones.
class FactorTask : public testing::Test {
 protected:
  FactorTask() {
    std::string scores = "model,dataset,task,metric,score\n";
    std::string factors = "model,type\n";
    for (int model = 0; model < 10; ++model) {
      factors += fmt::format("m{},{}\n", model, model < 5 ? "<a>" : "b");
      for (int set = 0; set < 4; ++set)
        scores += fmt::format("m{},set{},similarity,=rho,{}\n", model, set, -model);
      for (const char* task : {"tagging", "sentiment"})
        scores += fmt::format("m{0},{1},{1},accuracy,{0}\n", model, task);
    }
    options.scores = {folder.write("scores.csv", scores + "m0,lone,analogy,3cosadd,1\n")};
    options.factors = folder.write("factors.csv", factors);
  }

  TempFolder folder;
  FactorOptions options;
  RecordingObserver observer;
};

TEST_F(FactorTask, FindsWhatDependsOnTheTask) {
  const FactorStudy study = run_factors(options, observer);
  const auto json = nlohmann::json::parse(factors_json(study));
  // Ranks 1 to 10 have the variance 8.25. The types' means lie 2.5 from the middle within a task,
  // and a third of that over all.
  EXPECT_NEAR(json["tree"]["r2"].get<double>(), 6.25 / 9 / 8.25, 1e-12);
  EXPECT_NEAR(json["tree_with_tasks"]["r2"].get<double>(), 6.25 / 8.25, 1e-12);
  EXPECT_EQ(json["tree_with_tasks"]["children"][0]["children"][1],
            nlohmann::json::parse(R"({"levels": ["extrinsic"], "mean_rank": 8, "n": 10})"));
  EXPECT_EQ(json["tasks"]["extrinsic"]["type"]["levels"]["b"]["mean_rank"], 3);
  EXPECT_EQ(json["left_out"][0], "lone");
  EXPECT_THAT(factor_tables(study),
              Mentions("within each task", "R squared 0.758", "      task: extrinsic"));
}

TEST_F(FactorTask, WritesAPageOnWhichNamesStayText) {
  const auto files = report::make_factor_report(run_factors(options, observer), options.scores);
  EXPECT_THAT(names_of(files),
              ElementsAre("ranks-type.svg", "tree.svg", "tree-with-tasks.svg", "tasks-type.svg",
                          "models.svg", "datasets.svg", "tests.csv", "factors.json", "index.html"));
  EXPECT_THAT(texts_of(text_of(files, "tree.svg")),
              IsSupersetOf({"type: &lt;a&gt;", "mean rank 4.7, n = 30"}));
  EXPECT_THAT(texts_of(text_of(files, "datasets.svg")), IsSupersetOf({"1.00", "−1.00"}));
  EXPECT_THAT(files.back().text, Not(HasSubstr("<a>")));
  EXPECT_THAT(files.back().text, HasSubstr("the evidence. Tests by model"));
  EXPECT_THAT(text_of(files, "tests.csv"), HasSubstr("\nrank,,'=rho,m0,set0,"));

  options.out = folder.path();
  run_factors(options, observer);
  EXPECT_THAT(refusal([&] { run_factors(options, observer); }), HasSubstr("--force"));
  options.force = true;
  options.scores = {folder.write("tests.csv", contents(options.scores[0]))};
  EXPECT_THAT(refusal([&] { run_factors(options, observer); }), HasSubstr("one of the inputs"));
}

TEST_F(FactorTask, SaysWhatIsMissing) {
  options.scores = {folder.write("apart.csv", "model,dataset,score\nm0,x,1\nm5,y,1\n")};
  EXPECT_THAT(refusal([&] { run_factors(options, observer); }), HasSubstr("no dataset has"));
  options.scores.push_back(folder.write("more.csv", "model,dataset,score\nm1,x,2\n"));
  run_factors(options, observer);
  EXPECT_THAT(observer.warnings, ElementsAre(Mentions("scores are missing", "'m5' on 1")));
  options.factors.clear();
  EXPECT_THAT(refusal([&] { run_factors(options, observer); }), HasSubstr("--factors"));
}

}  // namespace
}  // namespace rsa::test
