#include "report/report.hpp"

#include <fmt/format.h>

#include <ostream>
#include <system_error>

#include "base/input_error.hpp"
#include "base/option_name.hpp"
#include "base/wording.hpp"
#include "report/analysis/delimited_output.hpp"
#include "report/analysis/model_groups.hpp"
#include "report/analysis/scaling.hpp"
#include "report/analysis/target_tables.hpp"
#include "report/report_files.hpp"
#include "report/run_tables.hpp"

namespace rsa::report {
namespace {

std::string lead_of(const Result& result) {
  return fmt::format(
      "Representational Similarity Analysis of {} in {}. A model’s similarity matrix (RSM) holds "
      "the {} between a sample of words from a bucket. Two models agree as far as their "
      "RSMs do, averaged over the bucket’s samples.",
      counted(result.models.size(), "model"), counted(result.buckets.size(), "bucket"),
      has_other_geometry(result.method) ? "similarities, by its own geometry," : "cosines");
}

// For figures that have no room for every name.
SummaryTable order_table(const Look& look) {
  SummaryTable table = {"The models in the figures’ order", "rl", {"row", "model"}};
  if (look.order != ModelOrder::tree || look.names.size() <= kMostNamedModels) return table;
  std::size_t row = 0;
  for (const std::size_t model : look.common.order)
    table.cells.insert(table.cells.end(), {std::to_string(++row), look.result.models[model]});
  return table;
}

class Report {
 public:
  Report(const Result& result, const Contents& contents)
      : result_(result),
        writes_csv_(!contents.no_csv),
        layers_(choose_layers(result, contents.layers, contents.against)),
        held_(analyse(result)),
        shown_(contents.measures.empty() ? std::vector{held_.front()}
                                         : choose_analyses(held_, contents.measures)),
        look_(result, held_.front(), shown_, contents.look) {}

  std::vector<File> make(std::string_view source) && {
    if (writes_csv_) page_.add_file(kPairsName, pairs_csv(result_, held_));
    if (writes_csv_ && !look_.groups.empty()) {
      CsvTable groups;
      tabulate_groups(result_, held_, groups);
      page_.add_file(kGroupsName, std::move(groups.text));
    }
    if (held_.size() > 1) {
      page_.section("Measures");
      page_.table(measures_table(held_));
    }
    if (!result_.method.target.empty()) add_target(held_.front());
    for (const MeasureAnalysis& analysis : shown_) add_measure(analysis);
    if (result_.method.per_word) add_words(held_.front().measure);
    page_.section("How the run was made");
    if (!result_.provenance.command.empty()) page_.code(result_.provenance.command);
    page_.table(settings_table(result_));
    page_.table(inputs_table(result_));
    page_.table(order_table(look_));
    const std::string title =
        fmt::format("Agreement between models{}{}", source.empty() ? "" : ": ", source);
    return page_.take_files(title, lead_of(result_));
  }

 private:
  static constexpr std::string_view kPairsName = "pairs.csv";
  static constexpr std::string_view kGroupsName = "groups.csv";
  static constexpr std::string_view kTargetName = "target.csv";
  static constexpr std::string_view kWordsName = "words.csv";
  static constexpr std::size_t kWordsAtEachEnd = 10;

  void add_measure(const MeasureAnalysis& analysis) {
    const Measure& measure = analysis.measure;
    const std::string suffix =
        shown_.size() > 1 || !measure.is_spearman() ? fmt::format(" ({})", measure.label) : "";
    page_.section("Overview" + suffix);
    add_overview(analysis);
    std::vector<Curves> curves;  // [bucket, layered group]
    for (const Agreement& bucket : analysis.buckets) {
      for (const ModelSet& layers : layers_.layered)
        curves.push_back(layer_curves(result_, measure, bucket, layers, layers_.against));
    }
    const Interval range = range_of(curves);
    auto next = curves.begin();
    for (const Agreement& bucket : analysis.buckets) {
      page_.section(bucket.name() + suffix);
      add_bucket(measure, bucket);
      if (layers_.against.empty()) continue;
      for (const ModelSet& layers : layers_.layered) {
        add(curve_plot(*next++, range, measure, bucket), measure,
            {"curve", layers.name, bucket.name()});
      }
    }
  }

  void add_overview(const MeasureAnalysis& analysis) {
    for (const std::string& sentence : cautions(result_, {&analysis, 1})) page_.caution(sentence);
    page_.table(agreement_table(analysis));
    page_.table(mantel_table(result_, analysis));
    add(spread_plot(analysis), analysis.measure, {"spread"});
    add(frequency_plot(analysis), analysis.measure, {"frequency"});
    page_.table(comparison_table(analysis));
    link(kPairsName, "has the mean, sd and 95% interval of every pair in every bucket.");
    if (look_.groups.empty()) return;
    page_.table(groups_table(result_, analysis));
    link(kGroupsName, "has the means within and between groups.");
    if (!layers_.note.empty()) page_.paragraph(layers_.note);
  }

  void add_bucket(const Measure& measure, const Agreement& bucket) {
    const std::string& name = bucket.name();
    page_.paragraph(samples_sentence(*bucket.bucket));
    add(correlation_plot(look_, measure, bucket), measure, {"correlations", name});
    add(model_map(look_, measure, bucket), measure, {"map", name});
    page_.table(ranking_table(result_, bucket));
    if (look_.groups.size() > 1) add(group_map(look_, measure, bucket), measure, {"groups", name});
    for (const auto& [rows, columns] : layers_.maps) {
      add(layer_map(look_, measure, bucket, rows, columns), measure,
          {"layers", rows.name, columns.name, name});
    }
  }

  void add_target(const MeasureAnalysis& spearman) {
    const std::vector<TargetAnalysis> buckets = analyse_target(result_);
    if (writes_csv_) {
      CsvTable scores;
      tabulate_target(result_, buckets, scores);
      page_.add_file(kTargetName, std::move(scores.text));
    }
    page_.section("Target");
    link(kTargetName, "has every model’s score and tests in every bucket.");
    const Interval range = range_of(buckets);
    for (std::size_t i = 0; i < buckets.size(); ++i) {
      const Agreement& bucket = spearman.buckets[i];
      add(target_plot(look_, buckets[i], range, bucket), spearman.measure,
          {"target", bucket.name()});
      for (const ModelSet& layers : layers_.layered) {
        add(curve_plot(target_curves(result_, buckets[i], layers), range, spearman.measure, bucket),
            spearman.measure, {"target-curve", layers.name, bucket.name()});
      }
      page_.table(target_table(result_, buckets[i]));
      page_.table(differences_table(result_, buckets[i]));
    }
  }

  void add_words(const Measure& spearman) {
    const std::vector<BucketWords> buckets = analyse_words(result_);
    if (writes_csv_) page_.add_file(kWordsName, words_csv(result_, buckets));
    page_.section("Words");
    page_.paragraph(
        "Two models agree on a word as far as they rank the other words of its sample alike by "
        "their similarity to it. That depends on those other words, so each bucket stands alone.");
    link(kWordsName, "has every word of every bucket.");
    for (const BucketWords& bucket : buckets) {
      add(word_plot(result_, bucket), spearman, {"words", bucket.bucket->samples.bucket});
      page_.table(words_table(result_, bucket, kWordsAtEachEnd));
    }
  }

  void link(std::string_view csv, std::string_view description) {
    if (writes_csv_) page_.link(csv, description);
  }

  void add(const Figure& figure, const Measure& measure,
           std::initializer_list<std::string_view> subject) {
    page_.add_figure(figure, measure.name, subject);
  }

  const Result& result_;
  bool writes_csv_;
  LayerChoice layers_;
  std::vector<MeasureAnalysis> held_;
  std::vector<MeasureAnalysis> shown_;
  Look look_;
  ReportFiles page_;
};

}  // namespace

std::vector<File> make_report(const Result& result, std::string_view source,
                              const Contents& contents) {
  return Report(result, contents).make(source);
}

void write_report(const std::vector<File>& files, const std::filesystem::path& folder,
                  IfExists if_exists) {
  std::error_code error;
  std::filesystem::create_directories(folder, error);
  if (error) {
    throw input_error(folder, "cannot make this folder: " + error.message(),
                      "choose another " + option("out"));
  }
  std::vector<OutputFile> outputs;
  outputs.reserve(files.size());
  for (const File& file : files) outputs.emplace_back(folder / file.name, if_exists);
  for (std::size_t i = 0; i < files.size(); ++i) {
    outputs[i].write_stream([&](std::ostream& stream) { stream << files[i].text; });
  }
}

}  // namespace rsa::report
