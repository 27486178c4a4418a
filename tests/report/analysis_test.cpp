// The expected values are those of SciPy 1.17 and R 4.2, unless they follow by hand. Tolerances
// allow for rounding alone.

#include "report/analysis/analysis.hpp"

#include <cmath>

#include "report/analysis/clustering.hpp"
#include "report/analysis/delimited_output.hpp"
#include "report/analysis/pair_file.hpp"
#include "report/analysis/scaling.hpp"
#include "report/small_results.hpp"
#include "support/files.hpp"

namespace rsa::test {
namespace {

using testing::DoubleNear;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsNan;
using testing::Pointwise;

// 1, 2, -3, 4, 5, -6 ...
std::vector<double> ramp(int count) {
  std::vector<double> values;
  for (int i = 1; i <= count; ++i) values.push_back(i % 3 == 0 ? -i : i);
  return values;
}

// From the cells above the diagonal.
Square square(std::size_t size, const std::vector<double>& cells, double power = 1) {
  Square matrix(size);
  auto cell = cells.begin();
  for (std::size_t a = 0; a < size; ++a) {
    for (std::size_t b = a + 1; b < size; ++b) matrix.set(a, b, std::pow(*cell++, power));
  }
  return matrix;
}

Square five_points(double power) {
  return square(5, {.9, .3, .8, .45, .7, .2, .95, .75, .25, .6}, power);
}

TEST(Agreement, TakesEachPairOnceAndNotTheDiagonal) {
  const Result result = small_result();
  const Summary pairs = analyse(result).front().buckets.front().over_pairs;
  EXPECT_EQ(pairs.count, 3);
  EXPECT_DOUBLE_EQ(pairs.mean, 0.625);
}

TEST(Inference, SignedRankTestMatchesR) {
  struct Case {
    std::vector<double> differences;
    SignedRankTest expected;
  };
  for (const auto& [differences, expected] : std::vector<Case>{
           {{1.5, -.4, 2.2, .9, -1.1, 3, .7, kUndefined, 1.8}, {8, 31, 0.078125, true}},
           {ramp(49), {49, 817, 0.04170385423242351, true}},
           {ramp(50), {50, 867, 0.027063492176047897, false}},
           {ramp(351), {351, 41067, 8.775646430782205e-08, false}},
           {{1, -1, 2, 2, 3, -4, 5, 5, 5}, {9, 37.5, 0.08418115742117628, false}},
           {{-0.0, 1, -2, 3, 4, 5, 6}, {6, 19, 0.09349248368983565, false}},
           {{1, 2, -3}, {3, 3, 1, true}},
           {{-1}, {1, 0, 1, true}},
           {{1, -1}, {2, 1.5, 1, false}}}) {
    const SignedRankTest test = signed_rank_test(differences);
    EXPECT_THAT(test,
                testing::FieldsAre(expected.count, expected.v,
                                   DoubleNear(expected.p, 1e-12 * expected.p), expected.exact));
  }
  EXPECT_THAT(signed_rank_test({0, 0, kUndefined}).p, IsNan());
}

TEST(Inference, HolmMatchesR) {
  EXPECT_THAT(holm(std::vector{0.04, kUndefined, 0.01, 0.7, 0.035, 0.6}),
              Pointwise(testing::NanSensitiveDoubleEq(), {0.14, kUndefined, 0.05, 1.0, 0.14, 1.0}));
}

TEST(Inference, TheFalseDiscoveryRateStepsUpFromTheLargestP) {
  EXPECT_THAT(benjamini_hochberg(std::vector{0.375, kUndefined, 0.0625, 0.75, 0.3}),
              Pointwise(testing::NanSensitiveDoubleEq(), {0.5, kUndefined, 0.25, 0.75, 0.5}));
}

TEST(Inference, IntervalsAndQuartilesMatchSciPy) {
  const auto near = [](double low, double high) {
    return testing::FieldsAre(DoubleNear(low, 1e-12), DoubleNear(high, 1e-12));
  };
  EXPECT_THAT(t_interval(summarise({.2, .4})), near(-0.9706204736174695, 1.5706204736174696));
  EXPECT_THAT(t_interval(summarise({.31, .28, kUndefined, .35, .4, .22})),
              near(0.22714791285823832, 0.3968520871417617));
  EXPECT_THAT(t_interval(summarise({.2})).low, IsNan());
  EXPECT_THAT(quartiles({7, 1, 4, 2, 9, 12}), near(2.5, 8.5));
  EXPECT_THAT(quartiles({3}), near(3, 3));
}

TEST(Inference, NominalPMatchesSciPy) {
  EXPECT_NEAR(nominal_p(0.7575757575757575, 10), 0.011143446799694208, 1e-12);
  EXPECT_NEAR(nominal_p(0.0027, 499500), 0.0563612143267456, 1e-10);
  EXPECT_NEAR(nominal_p(-0.0028, 499500), 0.04782639729617854, 1e-10);
  EXPECT_NEAR(nominal_p(0.5, 3), 2.0 / 3, 1e-12);
  EXPECT_EQ(nominal_p(-1, 10), 0);
  EXPECT_THAT(nominal_p(kUndefined, 10), IsNan());
}

TEST(Clustering, MatchesSciPysAverageLinkage) {
  const auto merge = [](std::size_t first, std::size_t second, double height) {
    return testing::FieldsAre(first, second, DoubleNear(height, 1e-12));
  };
  const Dendrogram tree = cluster(five_points(1));
  EXPECT_THAT(tree.merges, ElementsAre(merge(1, 3, 0.2), merge(2, 4, 0.25), merge(0, 6, 0.375),
                                       merge(7, 5, 0.7833333333333334)));
  EXPECT_THAT(tree.order, ElementsAre(0, 2, 4, 3, 1));
}

TEST(Scaling, MatchesRsCmdscale) {
  const auto [first, second] = classical_scaling(five_points(2));
  EXPECT_THAT(first.coordinates,
              Pointwise(DoubleNear(1e-11), {-0.356250136162, 0.532982115943, -0.239251223834,
                                            0.377804315823, -0.31528507177}));
  EXPECT_THAT(second.coordinates,
              Pointwise(DoubleNear(1e-11), {-0.151695537802, -0.166727496147, -0.153540856158,
                                            0.21193449436, 0.260029395747}));
  EXPECT_NEAR(first.share, 0.7380320158119569, 1e-12);
  EXPECT_NEAR(second.share, 0.19419555303408473, 1e-12);
}

TEST(Scaling, GivesZerosWherePointsSpanNoDimension) {
  const auto [along, across] = classical_scaling(square(3, {1, 3, 2}, 2));
  EXPECT_THAT(along.coordinates, Pointwise(DoubleNear(1e-12), {-4.0 / 3, -1.0 / 3, 5.0 / 3}));
  EXPECT_THAT(across.coordinates, ElementsAre(0, 0, 0));
  EXPECT_THAT(classical_scaling(Square(3))[0].coordinates, ElementsAre(0, 0, 0));
}

TEST(Distances, LeaveOutModelsWithoutValues) {
  const Distances known = distances(square(3, {kUndefined, 0.25, kUndefined}));
  EXPECT_THAT(known.models, ElementsAre(0, 2));
  EXPECT_THAT(known.left_out, ElementsAre(1));
  EXPECT_EQ(known.between(1, 0), 0.75);
  EXPECT_THAT(distances(square(2, {kUndefined})).left_out, ElementsAre(0, 1));
}

TEST(Analysis, LeavesOutNanCellsAndCountsThem) {
  Result result = small_result();
  add_bucket(result, "gaps", 3, [](double sample, double a, double b) {
    return a == 1 || (b == 1 && sample == 0) ? kUndefined : (sample + b) / 16;
  });
  const MeasureAnalysis analysis = analyse(result).at(0);
  const Agreement& gaps = analysis.buckets.at(2);
  EXPECT_EQ(gaps.undefined, 4);
  EXPECT_THAT(gaps.means(), ElementsAre(3.0 / 16, 2.5 / 16));
  const BucketComparison& last = analysis.comparisons.at(2);
  EXPECT_THAT(last, testing::FieldsAre("low-freq", "gaps", 1.25 / 16,
                                       testing::FieldsAre(2, 2, 1, true), 1));
  EXPECT_EQ(analysis.comparisons[0].p_holm, 3 * 0.25);
  EXPECT_THAT(cautions(analysis), ElementsAre(HasSubstr("left out: 4 in 'gaps'")));
  EXPECT_THAT(pairs_csv(result, {&analysis, 1}), HasSubstr("\ngaps,spearman,B,C,,,,,0\n"));
}

TEST(Analysis, SeesWhetherGivenSamplesOverlap) {
  Result result = small_result();
  Samples& samples = result.buckets[1].samples;
  samples.sampling = Sampling::given;
  samples.word_ids[1] = samples.word_ids[0];
  EXPECT_THAT(cautions(analyse(result)[0]), testing::IsEmpty());
  samples.word_ids.back() = samples.word_ids[0];
  EXPECT_THAT(cautions(analyse(result)[0]), ElementsAre(HasSubstr("overlap in 'low-freq'")));
}

TEST(Csv, KeepsNamesAsText) {
  for (const auto& [name, cell] :
       std::vector<std::pair<std::string, std::string>>{{"=1+1", "'=1+1"},
                                                        {" @a", "' @a"},
                                                        {"-a,b", "\"'-a,b\""},
                                                        {"+\"a\"", R"("'+""a""")"},
                                                        {"\t=a\n", R"(\x09=a\x0a)"},
                                                        {"模型-1", "模型-1"}}) {
    const Result result = small_result({name, "B", "C"});
    EXPECT_THAT(pairs_csv(result, analyse(result)),
                HasSubstr("\nhigh-freq,spearman," + cell + ",B,0.5,,,,1\n"));
  }
}

class PairFile : public testing::Test {
 protected:
  std::string read(std::string_view text) const {
    std::string found;
    for (const auto [a, b] : read_pair_file(folder_.write("pairs.txt", text), models_)) {
      found += models_[a] + "/" + models_[b] + " ";
    }
    return found;
  }

 private:
  TempFolder folder_;
  std::vector<std::string> models_ = {"a", "b", "big one", "x,y", "#5"};
};

TEST_F(PairFile, ReadsWhatPeopleAndProgramsWrite) {
  for (const char* text : {"b\ta\na\tbig one\n", "\uFEFFb\ta\r\n\r\na \t big one",
                           "My pairs\nmodel_a,model_b\nb,a\n# Next\na,big one\n",
                           "\"first\" \"second\"\n\"1\" \"b\" \"a\"\n\"2\" \"a\" \"big one\"\n",
                           ";b;a;baseline\n;a;big one;\n"}) {
    EXPECT_EQ(read(text), "b/a a/big one ") << text;
  }
  EXPECT_EQ(read("a\tb\n#5\tx,y\n"), "a/b #5/x,y ");
}

TEST_F(PairFile, DropsNoPairInSilence) {
  for (const auto& [text, message] : std::vector<std::pair<const char*, const char*>>{
           {"a\tb\na\tc\n", "line 2: the result has no model 'c'\n  its models are a, b, big one"},
           {"sgns\tcbow\na\tb\n", "line 1: the result has no model 'sgns'"},
           {"b a\na\tbig one\na\tbig one\n", "line 1: 'b a' is not two names"},
           {"a\tb\tx,y\n", "is not two names"},
           {"a\tb\nb\n", "line 2: 'b' is not two names"},
           {"# None\n", "no line names two models"}}) {
    EXPECT_THAT(refusal([&, file = text] { read(file); }), HasSubstr(message));
  }
}

}  // namespace
}  // namespace rsa::test
