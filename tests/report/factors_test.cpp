#include "report/analysis/factors.hpp"

#include <gmock/gmock.h>

#include <array>
#include <cmath>

#include "formats/tables/cases.hpp"
#include "report/analysis/factor_csv.hpp"
#include "report/analysis/factor_output.hpp"
#include "support/recording_observer.hpp"

// The expected figures are from SciPy 1.17's kruskal and spearmanr, and from posthoc_dunn in
// scikit-posthocs 0.19.

namespace rsa {
namespace {

// NOLINTBEGIN(bugprone-suspicious-missing-comma): a long file is written in pieces.

using testing::HasSubstr;

constexpr double kNone = kUndefined;
constexpr double kRounding = 1e-13;

// Three datasets have ties, two lack scores, and one cannot be ranked.
FactorAnalysis seven_models() {
  const std::vector<std::string> models{"m0", "m1", "m2", "m3", "m4", "m5", "=m6"};
  const std::vector<Factor> factors{{"type", {"count", "predict", "a,b"}, {0, 0, 0, 1, 1, 2, 2}},
                                    {"size", {"50", "300"}, {1, 0, std::nullopt, 1, 0, 1, 0}}};
  const std::vector<DatasetScores> scores{
      {"sim", "spearman", {.61, .58, .58, .40, .47, .33, .52}},
      {"syn", "accuracy", {.9, .8, .85, .8, .6, .8, .7}},
      {"rare", "spearman", {kNone, kNone, .2, kNone, kNone, kNone, kNone}},
      {"kinds", "purity", {.30, kNone, .41, .12, .25, kNone, .25}},
      {"forms", "3cosadd", {.1, .2, kNone, .4, .5, .6, .3}}};
  return analyse_factors(models, factors, scores);
}

void expect_test(const KruskalWallisTest& test, double h, double p,
                 const std::vector<std::array<double, 2>>& dunn) {
  EXPECT_NEAR(test.h, h, kRounding);
  EXPECT_NEAR(test.p, p, kRounding);
  ASSERT_EQ(test.pairs.size(), dunn.size());
  for (std::size_t i = 0; i < dunn.size(); ++i) {
    EXPECT_NEAR(test.pairs[i].p, dunn[i][0], kRounding);
    EXPECT_NEAR(test.pairs[i].p_bonferroni, dunn[i][1], kRounding);
  }
}

TEST(Factors, RanksShareTiesAndAreStretchedOverMissingScores) {
  const FactorAnalysis analysis = seven_models();
  EXPECT_EQ(analysis.left_out, std::vector<std::string>{"rare"});
  EXPECT_EQ(analysis.datasets[0].ranks, (std::vector<double>{1, 2.5, 2.5, 6, 5, 7, 4}));
  EXPECT_TRUE(std::isnan(analysis.datasets[2].ranks[1]));
  EXPECT_EQ(analysis.datasets[2].ranks[4], 3.5 * 8 / 6);
  EXPECT_NEAR(analysis.mean_ranks[2], (2.5 + 2 + 8.0 / 6) / 3, kRounding);
}

TEST(Factors, TestsAgreeWithSciPyAndScikitPosthocs) {
  const FactorAnalysis analysis = seven_models();
  const FactorEffect& type = analysis.effects[0];
  expect_test(type.pooled, 4.949676706272464, 0.08417659604036729,
              {{0.03860374384838767, 0.11581123154516301},
               {0.1040562789959884, 0.3121688369879652},
               {0.7278984434732948, 1}});
  expect_test(type.by_model, 3.6071428571428505, 0.16470958799757765,
              {{0.06297905121445523, 0.18893715364336566},
               {0.27189871081964834, 0.815696132458945},
               {0.48745329036403495, 1}});
  EXPECT_LT(type.pooled.pairs[0].z, 0);
  EXPECT_NEAR(type.levels[2].mean_rank, 4.482993197278911, kRounding);
  expect_test(analysis.effects[1].pooled, 0.479174212241937, 0.48879660280654813,
              {{0.4887966028065459, 0.4887966028065459}});

  // NOLINTBEGIN(modernize-use-std-numbers): one is near a constant by chance.
  const std::vector<std::array<double, 2>> expected{
      {0.5609681940050744, 0.19014684492175046},   {0.872081599272381, 0.05385421772754206},
      {-0.9428571428571428, 0.004804664723032074}, {0.5642880936468347, 0.3217233358243003},
      {-0.5161002296110788, 0.2945837414624608},   {-0.6324555320336759, 0.367544467966324}};
  // NOLINTEND(modernize-use-std-numbers)
  ASSERT_EQ(analysis.correlations.size(), expected.size());
  for (std::size_t i = 0; i < expected.size(); ++i) {
    EXPECT_NEAR(analysis.correlations[i].over_models.rho, expected[i][0], kRounding);
    EXPECT_NEAR(analysis.correlations[i].over_models.p, expected[i][1], kRounding);
  }
}

TEST(Factors, NothingToTestGivesNoFigures) {
  using Groups = std::vector<std::vector<double>>;
  for (const Groups& groups : {Groups{}, Groups{{1, 2}, {}}, Groups{{3, 3}, {3}}}) {
    const KruskalWallisTest test = kruskal_wallis(groups);
    EXPECT_TRUE(std::isnan(test.h) && std::isnan(test.p) && test.pairs.empty());
  }
  const KruskalWallisTest gap = kruskal_wallis(Groups{{1, 2}, {}, {3, 4}});
  EXPECT_EQ(gap.freedom, 1);
  EXPECT_EQ(gap.pairs.at(0).b, 2);
  EXPECT_TRUE(std::isnan(rank_correlation(std::array{1., 1., 2.}, std::array{1., 2., kNone}).rho));
}

TEST(Factors, AreWrittenAndPrinted) {
  const std::string csv = factors_csv(seven_models());
  for (const char* part :
       {"\nrank,,spearman,'=m6,sim,7,4,,,\n", "\nrank,,purity,m1,kinds,5,,,,\n",
        "\nkruskal_wallis,type,pooled,,,25,4.94967670627",
        "\ndunn,type,by_model,count,\"a,b\",5,-1.09", "\nspearman,,,sim,forms,6,-0.94285714"}) {
    EXPECT_THAT(csv, HasSubstr(part));
  }
  const std::string text = factor_tables(seven_models());
  EXPECT_THAT(text, HasSubstr("have a score: rare\n"));
  EXPECT_THAT(text, testing::ContainsRegex("type +2 +4.95 +0.084 +3.61 +0.165\n"));
  EXPECT_THAT(text, testing::ContainsRegex("count +predict +2.07 +0.116 +0.189\n"));
}

class FactorTable : public test::ReaderTest {
 protected:
  std::string describe(const std::filesystem::path& file) const override {
    std::string text;
    const std::vector<std::string> models{"svd", "sgns", "glove"};
    for (const Factor& factor : read_factor_table(file, models, &heard_)) {
      text += factor.name + "=";
      for (const auto level : factor.level_of) {
        text += level ? factor.levels[*level] + "#" + std::to_string(*level) + " " : "? ";
      }
    }
    return text;
  }

  mutable test::RecordingObserver heard_;
};

TEST_F(FactorTable, IsReadAsPeopleSaveIt) {
  expect_all_read(
      "type=count#0 predict#1 count#0 dim=300#1 50#0 ? ",
      {"model,type,dim\nsvd,count,300\nsgns,predict,50\nglove,count,\n",
       "Our "
       "models;;\n\ntype;name;dim\r\ncount;lsa;7\r\ncount;glove;NA\r\npredict;sgns;50\r\ncount;svd;"
       "300\r\n",
       "# ours, all of them, so far, today\n#model type dim\nsvd count 300\nsgns predict 50\nglove "
       "count -\n",
       ",model,type,corpus,dim\n0,svd,count,web,300\n1,sgns,predict,web,50\n2,glove,Count,web,\n",
       "\"type\" \"dim\"\n\"svd\" \"count\" 300\n\"sgns\" \"predict\" 50\n\"glove\" \"count\" "
       "NA\n"});
  EXPECT_THAT(heard_.notes, HasSubstr("not in the model list, such as 'lsa'"));
  ASSERT_EQ(heard_.warnings.size(), 2);
  EXPECT_THAT(heard_.warnings[0], HasSubstr("'Count' on line 4 is taken as 'count'"));
  EXPECT_THAT(heard_.warnings[1], HasSubstr("do not differ in 'corpus'"));
  expect_read(
      {{"model,dim\nsvd,300\nsgns,300.0\nglove,none\n", "dim=300#0 300#0 none#1 "},
       {"model,type\nsvd,d\u00e9p\nsgns,de\u0301p\nglove,x\n", "type=d\u00e9p#0 d\u00e9p#0 x#1 "},
       {"model,type\nsvd,a\nsgns,\uff21\nglove,x\n", "type=a#0 a#0 x#1 "},
       {"model,type\nsvd,count\nsgns,#REF!\nglove,count.\n", "type=count#0 ? count.#1 "}});
  EXPECT_THAT(heard_.warnings.back(), HasSubstr("'count' and 'count.' look alike"));
}

TEST_F(FactorTable, RefusesWhatIsWrong) {
  expect_refused(
      {{"model,type\na,x\n", "none of the models"},
       {"svd,x\nsgns,y\nglove,x\n", "the header is missing"},
       {"lsa,x\nsvd,x\nsgns,y\nglove,x\n", "the header is missing"},
       {"model,type\nsvd,x\nsgns,y\nGlove,x\n", "did you mean 'Glove'?"},
       {"model,type\nsvd,x\nsgns,y\nsvd,y\n", "line 4: the model 'svd' is also on line 2"},
       {"model,type\nsvd,x\nsgns,y,z\nglove,x\n", "line 3: 3 cells, but the header has 2"},
       {"model,a,a\nsvd,x,1\nsgns,y,2\nglove,x,1\n", "column 3 has no name of its own"},
       {"model,type\nsvd,x\nsgns,x\nglove,x\n", "differ in no factor"}});
}

// NOLINTEND(bugprone-suspicious-missing-comma)

}  // namespace
}  // namespace rsa
