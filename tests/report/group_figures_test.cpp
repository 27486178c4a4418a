#include <fmt/format.h>

#include <cmath>
#include <numbers>

#include "report/analysis/by_frequency.hpp"
#include "report/drawn_text.hpp"
#include "report/figures.hpp"
#include "report/small_results.hpp"
#include "support/study_files.hpp"

namespace rsa::test {
namespace {

using testing::Contains;
using testing::DoubleNear;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::IsNan;
using testing::IsSupersetOf;
using testing::Not;

using Names = std::vector<std::string>;

// Student's 97.5% point for one degree of freedom.
const double kStudentOfTwo = std::tan(0.475 * std::numbers::pi);

void add_layers(Result& result, const std::string& group, std::size_t count) {
  for (std::size_t i = 0; i < count; ++i) {
    result.models.push_back(fmt::format("{}.layer{}", group, i));
    result.groups.push_back(group);
  }
}

// Models 0 to 2 are layers, as are 3 to 6; then come two static ones, of which 8 skips "rare".
// Models a < b have the mean (a + 10 b) / 100, and half of that in "rare".
Result layered_result() {
  Result result;
  add_layers(result, "one", 3);
  add_layers(result, "two", 4);
  result.models.insert(result.models.end(), {"glove", "lda"});
  result.groups.insert(result.groups.end(), 2, "static");
  result.method.skipped.resize(9);
  result.method.skipped[8] = {"rare"};
  add_bucket(result, "all", 2,
             [](double sample, double a, double b) { return (a + 10 * b + sample - 0.5) / 100; });
  add_bucket(result, "rare", 1,
             [](double, double a, double b) { return b == 8 ? kUndefined : (a + 10 * b) / 200; });
  return result;
}

Names names_in(const std::vector<ModelSet>& sets) {
  Names names(sets.size());
  std::ranges::transform(sets, names.begin(), &ModelSet::name);
  return names;
}

TEST(Layers, AreToldByTheirNamesOrDeclared) {
  const Result result = layered_result();
  LayerChoice choice = choose_layers(result, {}, {});
  EXPECT_THAT(names_in(choice.layered), ElementsAre("one", "two"));
  EXPECT_THAT(names_in(choice.against), ElementsAre("glove", "lda"));
  choice = choose_layers(result, Names{"static, one", "one"}, Names{"two", "two.layer1"});
  EXPECT_THAT(names_in(choice.layered), ElementsAre("static", "one"));
  EXPECT_THAT(names_in(choice.against), ElementsAre("two", "two.layer1"));
  EXPECT_EQ(choice.maps.size(), 3);
  EXPECT_THAT(refusal([&] { choose_layers(result, Names{"statik"}, {}); }),
              Mentions("--layers", "did you mean 'static'", "'one', 'two', 'static'"));
  EXPECT_THAT(refusal([&] { choose_layers(result, Names{"glove"}, {}); }), HasSubstr("no group"));
  EXPECT_THAT(refusal([&] { choose_layers(small_result(), {}, Names{"A"}); }),
              HasSubstr("--against needs layers"));
}

TEST(Layers, LeaveTheTargetOutAndSayWhatHasNoRoom) {
  Result result;
  for (const char* group : {"brain", "a,b", "c", "d", "e", "f"}) add_layers(result, group, 3);
  result.method.target = "brain";
  result.method.target_models = {0, 1, 2};
  const LayerChoice choice = choose_layers(result, {}, {});
  EXPECT_THAT(names_in(choice.layered), ElementsAre("a,b", "c", "d", "e"));
  EXPECT_THAT(choice.against, IsEmpty());
  EXPECT_THAT(choice.note, HasSubstr("4 of 6; --layers chooses"));
  EXPECT_THAT(names_in(find_sets(result, Names{"a,b"}, "layers")), ElementsAre("a,b"));
}

TEST(Layers, AxesDropWhatAllNamesShare) {
  const Result result = layered_result();
  const std::vector<ModelSet> groups = groups_of(result);
  EXPECT_EQ(labels_of(result, groups[0]).title, "one layer");
  EXPECT_THAT(labels_of(result, groups[0]).names, ElementsAre("0", "1", "2"));
  EXPECT_THAT(labels_of(result, groups[2]).names, ElementsAre("glove", "lda"));
}

TEST(Layers, MapHasItsFirstRowLowestAndCrossesOutWhatIsMissing) {
  const auto files = report::make_report(layered_result(), "");
  Names texts = texts_of(text_of(files, "spearman-layers-one-two-all.svg"));
  texts.resize(12);
  EXPECT_THAT(texts, ElementsAre(".32", ".42", ".52", ".62", ".31", ".41", ".51", ".61", ".30",
                                 ".40", ".50", ".60"));
  EXPECT_EQ(
      std::ranges::count(texts_of(text_of(files, "spearman-layers-two-static-rare.svg")), "×"), 4);
  EXPECT_THAT(texts_of(text_of(files, "spearman-layers-one-one-all.svg")), Not(Contains("1.00")));
}

TEST(Layers, CurveAgainstAGroupIsItsMeanWithAnIntervalOverSamples) {
  const Result result = layered_result();
  const MeasureAnalysis analysis = analyse(result)[0];
  const std::vector<ModelSet> sets = find_sets(result, Names{"one,static,lda"}, "");
  const auto curves = [&](std::size_t bucket) {
    return layer_curves(result, analysis.measure, analysis.buckets[bucket], sets[0],
                        std::span(sets).subspan(1));
  };
  const auto [mean, interval] = curves(0).lines[0].points[2];
  EXPECT_NEAR(mean, 0.77, 1e-12);
  EXPECT_NEAR(interval.high - mean, kStudentOfTwo * 0.005, 1e-12);
  const Curves rare = curves(1);
  EXPECT_NEAR(rare.lines[0].points[2].mean, 0.36, 1e-12);
  EXPECT_THAT(rare.lines[0].points[2].interval.low, IsNan());
  const auto [svg, caption] =
      report::curve_plot(rare, {0, 0.4}, analysis.measure, analysis.buckets[1]);
  // 0.35, 0.355 and 0.36 on an axis of 280 pixels.
  EXPECT_THAT(between(svg, " cy=\"", "\""), ElementsAre("-245.0", "-248.5", "-252.0"));
  EXPECT_THAT(caption, HasSubstr("“lda” has no values"));
}

TEST(Groups, HaveATableAndAMap) {
  const Result result = layered_result();
  const Grid grid = group_grid(result, analyse(result)[0].buckets[1]);
  EXPECT_NEAR(grid.values[1], 0.23, 1e-12);
  EXPECT_EQ(grid.values[3], grid.values[1]);
  EXPECT_THAT(grid.values[8], IsNan());
  const auto files = report::make_report(result, "");
  EXPECT_THAT(files.back().text, HasSubstr("within and between groups"));
  EXPECT_THAT(text_of(files, "groups.csv"), HasSubstr("\nrare,spearman,static,static,,,,0\n"));
  EXPECT_THAT(names_of(report::make_report(result, "", {.no_csv = true})),
              Not(Contains(testing::EndsWith(".csv"))));
}

TEST(Frequency, BarsIgnoreAPairThatASampleLacks) {
  Result result;
  result.models = {"A", "B", "C"};
  add_bucket(result, "low", 2, [](double sample, double a, double b) {
    return a == 1 ? (sample == 0 ? 0.9 : kUndefined) : b / 10 + sample / 100;
  });
  add_bucket(result, "high", 1, [](double, double, double) { return 0.5; });
  result.buckets[0].samples.median_count = 10;
  result.buckets[1].samples.median_count = 100;
  const MeasureAnalysis analysis = analyse(result)[0];
  const std::vector<Band> bands = buckets_by_frequency(analysis).series.at(0);
  // The samples lie 0.01 / 3 below and 0.005 above their pairs' means.
  EXPECT_NEAR(bands[0].interval.high - bands[0].mean, kStudentOfTwo * (0.01 / 3 + 0.005) / 2,
              1e-12);
  EXPECT_THAT(bands[1].interval.high, IsNan());
  EXPECT_THAT(report::frequency_plot(analysis).caption, Mentions("95% intervals", "no error bar"));
}

TEST(Look, OrdersTheModelsAlikeInEveryBucketUnlessAsked) {
  Result result;
  result.models = {"A", "B", "C", "D"};
  add_bucket(result, "x", 1, [](double, double a, double b) { return b - a == 2 ? 0.9 : 0.1; });
  add_bucket(result, "y", 1, [](double, double a, double b) { return a + b == 3 ? 0.5 : 0.1; });
  const auto rows = [&](report::ModelOrder order, const std::string& bucket) {
    const auto files = report::make_report(result, "", {.look = {order}});
    std::string letters;
    for (const std::string& text :
         texts_of(text_of(files, fmt::format("spearman-correlations-{}.svg", bucket)))) {
      if (text.size() == 1 && !letters.ends_with(text)) letters += text;
    }
    return letters;
  };
  EXPECT_EQ(rows(report::ModelOrder::tree, "x"), "ACBD");
  EXPECT_EQ(rows(report::ModelOrder::tree, "y"), "ACBD");
  EXPECT_EQ(rows(report::ModelOrder::bucket, "y"), "ADBC");
  EXPECT_EQ(rows(report::ModelOrder::list, "y"), "ABCD");
}

TEST(Look, ColoursSpanAllBucketsAndDarkenAwayFromZero) {
  const Result result = layered_result();
  const MeasureAnalysis analysis = analyse(result)[0];
  const Interval range = report::Look(result, analysis, {&analysis, 1}).scale.range();
  EXPECT_THAT((std::array{range.low, range.high}), ElementsAre(0, DoubleNear(0.9, 1e-12)));
  const report::ColourScale scale({-1, 1});
  const auto lightness = [&](double value) {
    const auto [red, green, blue] = scale.palette()[scale.level(value)];
    return 0.2126 * red + 0.7152 * green + 0.0722 * blue;
  };
  for (int step = 0; step < 49; ++step) {
    for (const double sign : {-1, 1})
      EXPECT_GT(lightness(sign * (step + 0.5) / 50), lightness(sign * (step + 1.5) / 50)) << step;
  }
  EXPECT_EQ(scale.colour(7), scale.colour(1));
  EXPECT_EQ(scale.colour(kUndefined), "#c8c8c8");
}

TEST(TargetFigures, ShowScoresTestsAndTheCeiling) {
  Result result = layered_result();
  result.method.target = "static";
  const MeasureAnalysis analysis = analyse(result)[0];
  const report::Look look(result, analysis, {&analysis, 1}, {report::ModelOrder::list});
  TargetAnalysis target;
  target.ceiling = {0.6, 0.8};
  target.models = {
      {0, 0.2, 0.05, {0.1, 0.3}, 0.01, 0.01}, {1}, {2, 0.9, 0.05, {0.8, 1}, 0.2, 0.01}};
  const Interval range = report::range_of(std::span(&target, 1));
  const std::string bars = report::target_plot(look, target, range, analysis.buckets[0]).svg;
  // On an axis of 400 pixels from 0 to 1.
  EXPECT_THAT(between(bars, "<path d=\"M", "V"),
              ElementsAre("240.0 -72.0H320.0", "0.0 -65.9H80.0", "0.0 -21.9H360.0"));
  EXPECT_THAT(texts_of(bars), IsSupersetOf({"no value", "noise ceiling", "* †"}));
  EXPECT_EQ(marks_of(target, target.models[2]), "");  // It differs by being above the ceiling.
  const Curves curves = target_curves(result, target, groups_of(result)[0]);
  const std::string curve =
      report::curve_plot(curves, range, analysis.measure, analysis.buckets[0]).svg;
  EXPECT_THAT(between(curve, " cy=\"", "\""), ElementsAre("-56.0", "-252.0"));
  EXPECT_THAT(curve, HasSubstr("M0.0 -224.0H240.0V-168.0"));
}

TEST(TargetFigures, OfManyModelsShowTheBestInTheCommonOrder) {
  TargetAnalysis target;
  std::vector<std::size_t> order;
  for (std::size_t model = 0; model < 100; ++model) {
    target.models.push_back({model, model == 0 ? kUndefined : -static_cast<double>(model)});
    order.push_back(99 - model);
  }
  const std::vector<TargetScore> scores = scores_to_draw(target, order);
  EXPECT_EQ(scores.front().model, 60);
  EXPECT_EQ(scores.back().model, 1);
}

TEST(Report, OfManyModelsIsLightAndNamesGroups) {
  Result result;
  for (const char* group : {"a", "b", "c"}) add_layers(result, group, 50);
  add_bucket(result, "all", 1, [](double, double a, double b) {
    return (std::floor(a / 50) == std::floor(b / 50) ? 0.9 : 0.3) - (b - a) / 1000;
  });
  const auto files = report::make_report(result, "");
  const std::string matrix = text_of(files, "spearman-correlations-all.svg");
  EXPECT_LT(matrix.size(), 10 * 150 * 150);  // A shape takes more than 30 bytes.
  EXPECT_THAT(texts_of(matrix), IsSupersetOf({"a", "b", "c"}));
  EXPECT_LT(texts_of(text_of(files, "spearman-map-all.svg")).size(), 50);
  EXPECT_THAT(files.back().text, HasSubstr("The models in the figures’ order (150 rows)"));
}

TEST(Report, FileNamesFitWithTheLongestGroupsAndBuckets) {
  std::string wide;
  for (int i = 0; i < 80; ++i) wide += "𝛒";
  Result result;
  add_layers(result, wide + 'a' + wide, 3);
  add_layers(result, wide + 'b' + wide, 3);
  add_bucket(result, wide, 1, [](double, double a, double b) { return (a + b) / 10; });
  const Names names = names_of(report::make_report(result, ""));
  EXPECT_THAT(names, Contains(testing::EndsWith(".3.svg")));
  for (const std::string& name : names) EXPECT_LE(name.size(), 255 - 20);  // For a longer measure.
}

}  // namespace
}  // namespace rsa::test
