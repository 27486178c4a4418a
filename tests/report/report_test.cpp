#include "report/report.hpp"

#include <array>
#include <cmath>
#include <nlohmann/json.hpp>

#include "cli/command_line.hpp"
#include "report/axis.hpp"
#include "report/drawn_text.hpp"
#include "report/figures.hpp"
#include "report/labels.hpp"
#include "report/small_results.hpp"
#include "support/study_files.hpp"
#include "tasks/study/stored_result.hpp"

namespace rsa::test {
namespace {

namespace fs = std::filesystem;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

TEST(Figures, CorrelationPlotShowsMagnitudeByAreaAndValueByColour) {
  Result result;
  result.models = {"A", "B", "C"};
  add_bucket(result, "all", 1, [](double, double a, double b) {
    return a == 0 && b == 2 ? 0.8 : a == 0 ? -0.2 : 0.05;
  });
  const MeasureAnalysis analysis = analyse(result)[0];
  const std::string svg = report::correlation_plot({result, analysis, {&analysis, 1}},
                                                   analysis.measure, analysis.buckets[0])
                              .svg;
  EXPECT_THAT(between(svg, "\"><title>", "<"),
              ElementsAre("A and C: 0.800", "A and B: −0.200", "C and B: 0.050"));
  const auto radii = between(svg, " r=\"", "\"");
  EXPECT_NEAR(std::stod(radii[0]), 2 * std::stod(radii[1]), 0.02);  // Written with two decimals.
  const report::ColourScale scale({-0.2, 0.8});
  EXPECT_THAT(between(svg, "<circle", "<title>"),
              ElementsAre(HasSubstr(scale.colour(0.8)), HasSubstr(scale.colour(-0.2)),
                          HasSubstr(scale.colour(0.05))));
  EXPECT_THAT(svg, HasSubstr(">−.20<"));
}

TEST(Figures, MapKeepsTheDistancesOfThreeModels) {
  const Result result = small_result();
  const MeasureAnalysis analysis = analyse(result)[0];
  const auto [svg, caption] =
      report::model_map({result, analysis, {&analysis, 1}}, analysis.measure, analysis.buckets[1]);
  const auto x = between(svg, " cx=\"", "\"");
  const auto y = between(svg, " cy=\"", "\"");
  const auto pixels = [&](std::size_t a, std::size_t b) {
    return std::hypot(std::stod(x.at(a)) - std::stod(x.at(b)), std::stod(y[a]) - std::stod(y[b]));
  };
  // Positions are written to a tenth of a pixel, and lie 200 or more apart.
  EXPECT_NEAR(pixels(0, 1) / pixels(1, 2), std::sqrt(0.875 / 0.375), 0.002);
  EXPECT_NEAR(pixels(0, 2) / pixels(1, 2), std::sqrt(0.625 / 0.375), 0.002);
  EXPECT_THAT(caption, HasSubstr("100% of the variance"));
}

TEST(Figures, FrequencyIsByCountElseByRank) {
  Result result = small_result();
  EXPECT_EQ(report::frequency_plot(analyse(result)[0]).svg, "");
  result.buckets[0].samples.median_rank = 50;
  result.buckets[1].samples.median_rank = 7000;
  EXPECT_THAT(report::frequency_plot(analyse(result)[0]).svg, Mentions("rank", ">5,000<"));
  result.buckets[0].samples.median_count = 1000;
  result.buckets[1].samples.median_count = 10;
  const std::string svg = report::frequency_plot(analyse(result)[0]).svg;
  EXPECT_THAT(svg, HasSubstr("Median count"));
  // The means 0.375 and 0.625, on an axis of 340 pixels that holds an error bar from -1 to 1.
  EXPECT_THAT(between(svg, " cy=\"", "\""), ElementsAre("-233.8", "-276.2"));
}

TEST(Figures, WordPlotFollowsTheMediansAndNamesTheEnds) {
  Result result;
  result.models = {"A", "B"};
  add_bucket(result, "all", 300, [](double, double, double) { return 0; });
  // A thousand words of each of three counts, about the medians 0, 0.25 and 0.5.
  for (std::size_t i = 0; i < 3000; ++i) {
    const auto band = static_cast<float>(i % 3);
    result.buckets[0].word_spearman.push_back(band / 4 + (static_cast<float>(i) - 1500) / 8192);
    result.word_facts.push_back({static_cast<std::uint64_t>(std::pow(10, band + 1)), i + 1, ""});
  }
  result.words[0] = "<worst>";
  const auto plot = [&] { return report::word_plot(result, analyse_words(result)[0]); };
  const report::Figure figure = plot();
  EXPECT_THAT(figure.svg, Mentions("Count of the word", ">&lt;worst&gt;<", ">w2999<"));
  EXPECT_THAT(figure.caption, HasSubstr("2500 of 3000"));
  // On axes of 560 pixels from 10^0.84 to 10^3.16, and of 380 from -0.4 to 0.8.
  EXPECT_THAT(figure.svg, HasSubstr("points=\"38.6,-126.6 280.0,-205.8 521.4,-285.0\""));
  for (WordFacts& facts : result.word_facts) facts.count.reset();
  EXPECT_THAT(plot().svg, HasSubstr("Frequency rank"));
  result.word_facts.assign(3000, {});
  EXPECT_EQ(plot().svg, "");
}

TEST(Figures, AxesEndOnRoundNumbers) {
  const auto labels = [](Interval range) {
    std::string text;
    for (const auto& tick : report::round_axis(range, 250).ticks) text += tick.label + " ";
    return text;
  };
  EXPECT_EQ(labels({-0.03, 0.71}), "−0.2 0.0 0.2 0.4 0.6 0.8 ");
  EXPECT_EQ(labels({0, 0.05}), "0.00 0.01 0.02 0.03 0.04 0.05 ");
  EXPECT_EQ(labels({0, 0}), "0.0000 0.0005 ");
  const report::Axis narrow = report::log_axis({std::log10(20), std::log10(50)}, 250);
  EXPECT_EQ(narrow.ticks.size(), 4);
  EXPECT_EQ(narrow.ticks.back().label, "50");
}

TEST(Figures, LabelsKeepApartAndHaveLinesWhereInDoubt) {
  report::Svg svg;
  std::vector<report::Label> labels(40, {{50, 50}, "name"});
  labels.push_back({{900, 50}, "name"});
  report::draw_labels(svg, labels, {0, 0, 1000, 100});
  const std::string drawn = svg.finish("");
  EXPECT_EQ(between(drawn, "<polyline", ">").size(), 40);
  std::vector<report::Box> boxes;
  for (const std::string& text : between(drawn, "<text", ">")) {
    const double width = report::text_width("name", 11);
    const double before = text.ends_with("\"end\"") ? 1 : text.ends_with("\"middle\"") ? 0.5 : 0;
    const double left = std::stod(between(text, " x=\"", "\"").at(0)) - before * width;
    const double base = std::stod(between(text, " y=\"", "\"").at(0));
    const report::Box box = {left, base - 11, left + width, base};
    for (const report::Box& other : boxes) EXPECT_FALSE(box.overlaps(other)) << text;
    boxes.push_back(box);
  }
  EXPECT_EQ(boxes.size(), labels.size());
}

TEST(Figures, ShortenedNamesStayDistinct) {
  std::string side;
  for (int i = 0; i < 25; ++i) side += "я";
  EXPECT_THAT(report::display_names(std::vector{side + "-first-" + side, side + "-other-" + side}),
              ElementsAre(side + "…" + side + " [1]", side + "…" + side + " [2]"));
}

TEST(Report, KeepsNamesAsTextAndItsFilesInOneFolder) {
  Result result = small_result({"<b>&co", "\"\x01\uFFFF", "模型"});
  result.provenance.command = result.provenance.inputs[0].path = "<b>";
  result.buckets[0].samples.bucket = "../<b>";
  result.buckets[1].samples.bucket = "..?<B>";
  const auto files = report::make_report(result, "<b>.h5");
  EXPECT_THAT(names_of(files),
              ElementsAre("pairs.csv", "spearman-spread.svg", "spearman-correlations-____b_.svg",
                          "spearman-map-____b_.svg", "spearman-correlations-____B_.2.svg",
                          "spearman-map-____B_.2.svg", "index.html"));
  for (const auto& file : std::span(files).subspan(1))
    EXPECT_THAT(file.text, Not(HasSubstr("<b>")));
  EXPECT_THAT(files[2].text, Mentions(">&lt;b&gt;&amp;co<", ">&quot;\\x01\uFFFD<", ">模型<"));
  EXPECT_THAT(files.back().text, Mentions(files[2].text, "000000000000000b"));
}

TEST(Report, DrawsEqualModelsAndMissingValues) {
  for (const std::size_t models : {2, 4, 40}) {
    Result result;
    for (std::size_t i = 0; i < models; ++i) result.models.push_back("m" + std::to_string(i));
    add_bucket(result, "equal", 2, [](double, double, double) { return 1; });
    add_bucket(result, "none", 1, [](double, double, double) { return kUndefined; });
    add_bucket(result, "some", 1, [](double, double a, double) { return a == 0 ? kUndefined : 0; });
    for (BucketResult& bucket : result.buckets) bucket.samples.median_count = 1;
    std::string page = report::make_report(result, "").back().text;
    for (const std::string& image : between(page, "base64,", "\""))
      page.erase(page.find(image), image.size());
    for (const char* broken : {"nan", "inf"}) EXPECT_EQ(page.find(broken), page.npos) << models;
    EXPECT_THAT(page, Mentions("No pair of models has a value", "no values", "Values left out"));
    EXPECT_EQ(page.find("lack of values: m0.") != page.npos, models > 2);
  }
}

class Commands : public testing::Test {
 protected:
  Commands() {
    Result result = small_result();
    result.buckets[1].samples.sampling = Sampling::overlapping;
    write_result(result, OutputFile(file, IfExists::refuse));
    write_result(small_result_with_everything(), OutputFile(full, IfExists::refuse));
  }

  static void call(const std::vector<std::string>& arguments) {
    cli::run_command_line(
        std::array{cli::study_command(), cli::summary_command(), cli::report_command()}, arguments);
  }

  std::string printed(const std::vector<std::string>& arguments) {
    testing::internal::CaptureStdout();
    testing::internal::CaptureStderr();
    EXPECT_NO_THROW(call(arguments));
    logged = testing::internal::GetCapturedStderr();
    return testing::internal::GetCapturedStdout();
  }

  static std::string refused(const std::vector<std::string>& arguments) {
    return refusal([&] { call(arguments); });
  }

  TempFolder folder;
  std::string file = folder.path() / "rsa.h5";
  std::string full = folder.path() / "full.h5";
  std::string logged;
};

TEST_F(Commands, SummaryPrintsTables) {
  EXPECT_THAT(printed({"summary", file}),
              Mentions("low-freq         2      3  0.375   0.375  0.250\n",
                       "high-freq  furthest  0.500  A        B\n",
                       "high-freq  low-freq  0.250      3  6  0.250   0.250  exact\n",
                       "Samples overlap in 'low-freq'"));
}

TEST_F(Commands, SummaryPrintsJson) {
  const auto json = nlohmann::json::parse(printed({"summary", file, "--json"}));
  EXPECT_EQ(json["buckets"]["low-freq"], nlohmann::json::parse(R"({"spearman": {
      "mean": 0.375, "median": 0.375, "sd": 0.25, "pairs": 3, "samples": 2, "nan_cells": 0,
      "closest": {"model_a": "B", "model_b": "C", "mean": 0.625},
      "furthest": {"model_a": "A", "model_b": "B", "mean": 0.125}}})"));
  EXPECT_EQ(json["comparisons"], nlohmann::json::parse(R"([{
      "a": "high-freq", "b": "low-freq", "measure": "spearman", "mean_difference": 0.25,
      "pairs": 3, "V": 6, "p": 0.25, "p_holm": 0.25, "exact": true}])"));
}

TEST_F(Commands, SummaryPrintsCsvAndWarnsOfOverlap) {
  const std::string csv = printed({"summary", file, "--csv"});
  EXPECT_THAT(
      csv, testing::StartsWith("bucket,measure,model_a,model_b,mean,sd,ci_low,ci_high,samples\n"));
  EXPECT_THAT(csv, testing::ContainsRegex("\nlow-freq,spearman,A,C,0.375,0.1767766952[0-9]*,"
                                          "-1,1,2\n"));
  EXPECT_THAT(logged, HasSubstr("warning: Samples overlap in 'low-freq'"));
}

TEST_F(Commands, SummaryCountsTheSamplesOfChosenPairsWithLargeP) {
  // Over the 45 cells of ten words, p is 0.098 for a rho of 0.25, and 0.0005 for 0.5.
  EXPECT_EQ(printed({"summary", file, "--pairs", folder.write("pairs.txt", "C\tA\nA\tB\n")}),
            "C\tA\t0.625\thigh-freq\t0\nC\tA\t0.375\tlow-freq\t1\n"
            "A\tB\t0.5\thigh-freq\t0\nA\tB\t0.125\tlow-freq\t2\n");
}

TEST_F(Commands, SummaryShowsSpearmanInFullUnlessAnotherMeasureIsChosen) {
  EXPECT_THAT(
      printed({"summary", full}),
      testing::AllOf(Mentions("Spearman's rho between", "spearman    knn  spearman_partial\n",
                              "low-freq      0.375  0.188             0.125\n", "--words",
                              "Not all have a value for the same pairs"),
                     Not(HasSubstr("overlap (4 nearest)"))));
  // The control's own pairs are no fault to warn of.
  EXPECT_THAT(printed({"summary", "--measure", "spearman_partial", "--measure", "KNN", full}),
              testing::AllOf(Mentions("overlap (4 nearest) between", "(control: C) between"),
                             Not(HasSubstr("Mantel")), Not(HasSubstr("NaN"))));
  EXPECT_THAT(refused({"summary", full, "--measure", "cka"}),
              Mentions("no measure 'cka'", "holds: spearman, knn, spearman_partial"));
  const std::string pairs = folder.write("pairs.txt", "A\tB\n");
  EXPECT_EQ(printed({"summary", full, "--pairs", pairs, "--measure", "knn"}),
            "A\tB\t0.25\thigh-freq\nA\tB\t0.0625\tlow-freq\n");
  EXPECT_THAT(refused({"summary", full, "--pairs", pairs, "--measure", "all"}),
              HasSubstr("one measure"));
}

TEST_F(Commands, SummaryCountsMantelTests) {
  EXPECT_THAT(printed({"summary", full}),
              testing::AllOf(Mentions("49 permutations", "No p can be below 0.020"),
                             testing::ContainsRegex("low-freq +5 of 6 +2 of 3 +0.020 +0.500\n")));
  EXPECT_THAT(printed({"summary", full, "--csv"}),
              Mentions("samples,significant,median_p,largest_p\n", ",2,1,0.275,0.5\n",
                       "\nhigh-freq,knn,A,B,0.25,,,,1,,,\n"));
  EXPECT_EQ(printed({"summary", full, "--pairs", folder.write("pairs.txt", "B\tA\n")}),
            "B\tA\t0.5\thigh-freq\t0\t0\nB\tA\t0.125\tlow-freq\t2\t1\n");
  const auto json = nlohmann::json::parse(printed({"summary", full, "--json"}));
  EXPECT_EQ(json["buckets"]["low-freq"]["spearman"]["mantel"].dump(),
            R"({"largest_p":0.5,"median_p":0.02,"significant":5,"tests":6})");
  EXPECT_EQ(json["buckets"]["low-freq"]["knn"]["mean"], 0.1875);
  EXPECT_EQ(json["method"]["geometries"]["B"], "poincare");

  Result result = small_result_with_everything();
  result.method.permutations = 19;
  EXPECT_THAT(cautions(result, analyse(result)), testing::IsEmpty());
  result.method.permutations = 18;
  EXPECT_THAT(cautions(result, analyse(result)), ElementsAre(HasSubstr("no Mantel p can be")));
}

TEST_F(Commands, ShowTheLargestBoundOfAWholePoolRoundedUp) {
  Result result = small_result();
  result.buckets.pop_back();
  result.method.measures = {"spearman_bound"};
  result.buckets[0].spearman_bound = {9e-5, 1e-6, 3.01e-5, 1e-6, 0, 2e-6, 3.01e-5, 2e-6, 0};
  write_result(result, OutputFile(file, IfExists::replace));
  EXPECT_THAT(printed({"summary", file}), Mentions("sd  error bound\n", " 3.1e-05\n"));
  EXPECT_THAT(printed({"summary", file, "--csv"}),
              Mentions("samples,bound\n", ",A,B,0.5,,,,1,1e-06\n"));
  const auto json = nlohmann::json::parse(printed({"summary", file, "--json"}));
  EXPECT_EQ(json["buckets"]["high-freq"]["spearman"]["bound"], 3.01e-5);
  EXPECT_THAT(report::make_report(result, "").back().text,
              Mentions("The whole pool of 10 words", ">3.1e-05<"));
}

TEST_F(Commands, SummaryListsWords) {
  EXPECT_THAT(printed({"summary", full, "--words", "--top", "1"}),
              testing::EndsWith("Words of 'low-freq' that the models agree on most and least:\n"
                                "  place  word   mean     sd  pairs  count  pos\n"
                                "      1  w28   0.688  0.125      3    190  NOUN\n"
                                "      …\n"
                                "     18  w13   0.219  0.125      3     40  NOUN\n"
                                "Left out: 1 word with no value, for want of two models whose "
                                "similarities to it vary.\n"));
  EXPECT_THAT(printed({"summary", full, "--words", "--csv"}),
              Mentions("bucket,word,mean,sd,pairs,samples,count,frequency_rank,pos\nhigh-freq,w9,",
                       "\nlow-freq,w12,0.453125,0.125,3,2,30,98,NOUN\n",
                       "\nlow-freq,w11,0.21875,0.088388", "\nlow-freq,w10,,,0,1,10,100,NOUN\n"));
  const auto json = nlohmann::json::parse(printed({"summary", full, "--words", "--json", "--pairs",
                                                   folder.write("pairs.txt", "C\tB\nB\tC\n")}));
  EXPECT_EQ(json["buckets"]["high-freq"][9], nlohmann::json::parse(R"({"word": "w0", "mean": 0.25,
      "sd": null, "pairs": 1, "samples": 1, "count": 10, "frequency_rank": 100, "pos": "NOUN"})"));
  EXPECT_THAT(refused({"summary", file, "--words"}), HasSubstr("--per-word"));
  EXPECT_THAT(refused({"summary", full, "--top", "3"}), HasSubstr("add --words"));
  EXPECT_THAT(refused({"summary", full, "--words", "--measure", "knn"}), HasSubstr("rho alone"));
  EXPECT_THAT(refused({"summary", full, "--words", "--pairs", folder.write("same.txt", "A\tA\n")}),
              HasSubstr("'A' with itself"));
}

TEST_F(Commands, ReportShowsTheChosenMeasuresAndTheWords) {
  const fs::path out = folder.path() / "report";
  printed({"report", full, "--out", out});
  EXPECT_THAT(contents(out / "index.html"),
              Mentions("Mantel tests", ">spearman_partial<", "B: poincare", "by its own geometry",
                       "spearman-words-low-freq.svg"));
  EXPECT_EQ(contents(out / "words.csv"), printed({"summary", full, "--words", "--csv"}));
  EXPECT_EQ(contents(out / "pairs.csv"), printed({"summary", full, "--csv"}));
  EXPECT_FALSE(fs::exists(out / "knn-spread.svg"));
  printed({"report", full, "--out", out, "--measure", "all", "--force"});
  EXPECT_THAT(contents(out / "knn-correlations-low-freq.svg"), HasSubstr("Mean neighbour overlap"));
  EXPECT_THAT(contents(out / "spearman_partial-spread.svg"), HasSubstr("partial Spearman"));
}

TEST_F(Commands, ReportReplacesFilesOnlyByForce) {
  const fs::path out = folder.path() / "new/report";
  folder.write(out / "index.html", "mine");
  folder.write(out / "old.svg", "mine");
  EXPECT_THAT(refused({"report", file, "--out", out}), Mentions("index.html", "--force"));
  EXPECT_FALSE(fs::exists(out / "pairs.csv"));
  EXPECT_THAT(printed({"report", file, "--out", out, "--force"}), HasSubstr("and 6 files"));
  EXPECT_THAT(logged, HasSubstr("not of this report: 'old.svg'\n"));
  EXPECT_EQ(contents(out / "old.svg"), "mine");
  const auto links = between(contents(out / "index.html"), "<a href=\"spearman", "\"");
  EXPECT_EQ(links.size(), 5);
  for (const std::string& link : links) {
    EXPECT_THAT(contents(out / ("spearman" + link)), testing::EndsWith("</svg>\n"));
  }
}

TEST_F(Commands, RefuseWrongUse) {
  const std::string out = folder.path() / "report";
  EXPECT_THAT(refused({"summary"}), HasSubstr("no result is given"));
  EXPECT_THAT(refused({"summary", file, "--csv", "--json"}), HasSubstr("exclude each other"));
  EXPECT_THAT(refused({"report", file}), HasSubstr("no folder is given"));
  EXPECT_THAT(refused({"report", file, "--out", out, "--order", "x"}), HasSubstr("tree, list"));
  EXPECT_THAT(refused({"report", file, "--out", out, "--layers", "x"}), HasSubstr("no groups"));
  for (const char* scale : {"0.5", "1:0", "0:50", "0:1:1"})
    EXPECT_THAT(refused({"report", file, "--out", out, "--scale", scale}), HasSubstr("0:0.5"));
  EXPECT_THAT(refused({"report", file, "--out", file}), HasSubstr("cannot make this folder"));
  EXPECT_THAT(refused({"report", folder.write("x.h5", "text"), "--out", out}),
              HasSubstr("not a result"));
  EXPECT_FALSE(fs::exists(out));
}

}  // namespace
}  // namespace rsa::test
