#include "bridge/figures.hpp"

#include <algorithm>
#include <cmath>
#include <map>

#include "base/input_error.hpp"
#include "base/wording.hpp"
#include "bridge/keywords.hpp"
#include "cli/report_options.hpp"
#include "report/analysis/by_frequency.hpp"
#include "report/analysis/layers.hpp"
#include "report/analysis/scaling.hpp"
#include "report/labels.hpp"
#include "tasks/summary.hpp"

namespace rsa::python {
namespace {

struct Subject {
  const Result& result;
  const MeasureAnalysis& analysis;
  const MeasureAnalysis& spearman;
  const report::Contents& contents;
  const Call& call;

  std::size_t bucket_number() const {
    const std::string asked = text_in(call.request["bucket"]);
    if (asked.empty() && analysis.buckets.size() == 1) return 0;
    std::vector<std::string> names;
    for (const Agreement& bucket : analysis.buckets) {
      if (bucket.name() == asked) return names.size();
      names.push_back(in_quotes(bucket.name()));
    }
    throw input_error(asked.empty() ? "this figure shows one bucket, but the result has several"
                                    : "the result has no bucket " + in_quotes(asked),
                      "give bucket= one of " + comma_list(names));
  }

  const Agreement& bucket() const { return analysis.buckets[bucket_number()]; }

  report::Look look() const { return {result, spearman, {&analysis, 1}, contents.look}; }

  LayerChoice layers() const {
    LayerChoice choice = choose_layers(result, contents.layers, contents.against);
    if (!choice.maps.empty()) return choice;
    throw input_error("this figure needs layers, and no group's names look like those of layers",
                      "give layers= a group, which group= or a tensor= pattern makes");
  }

  TargetAnalysis target() const {
    if (result.method.target.empty())
      throw input_error("the result has no target", "give the study a target=");
    if (!analysis.measure.is_spearman())
      throw input_error("a target goes by Spearman's rho alone", "");
    return analyse_target(result).at(bucket_number());
  }

  Message names(std::span<const std::size_t> models) const {
    const std::vector<std::string> shown = report::display_names(result.models);
    Message list = Message::array();
    for (const std::size_t model : models) list.push_back(shown[model]);
    return list;
  }
};

Message colours(const report::Look& look) {
  Message palette = Message::array();
  for (const report::Rgb colour : look.scale.palette()) palette.push_back(report::hex(colour));
  return {{"palette", std::move(palette)},
          {"range", {look.scale.range().low, look.scale.range().high}}};
}

Message correlations(const Subject& of) {
  const report::Look look = of.look();
  const auto [order, tree] = look.arrangement(of.bucket());
  const Square means = in_order(mean_matrix(of.bucket(), order.size()), order);
  Message branches = Message::array();
  for (const auto& [a, b, c, d] : branches_of(tree)) {
    branches.push_back(
        {{a.height, b.height, c.height, d.height}, {a.place, b.place, c.place, d.place}});
  }
  Message runs = Message::array();
  for (const auto& [group, first, count] : look.runs_in(order))
    runs.push_back({look.groups[group].name, report::series_colour(group), first, count});
  return {{"bucket", of.bucket().name()},
          {"names", of.names(order)},
          {"runs", std::move(runs)},
          {"values", of.call.arrays.hold(means.cells(), {order.size(), order.size()})},
          {"scale", colours(look)},
          {"branches", std::move(branches)},
          {"tree", look.tree_title(of.analysis.measure)}};
}

Message map(const Subject& of) {
  const Distances known = distances(mean_matrix(of.bucket(), of.result.models.size()));
  if (known.models.size() < 3) throw input_error("a map needs three models with values", "");
  const std::array<Dimension, 2> dimensions = dimensions_of(known.between);
  const auto& [x, y] = dimensions;
  const report::Look look = of.look();
  const std::vector<std::string> names = look.names_beside_colours();
  Message data = {{"bucket", of.bucket().name()}, {"x", x.coordinates},
                  {"y", y.coordinates},           {"named", landmarks(dimensions)},
                  {"groups", Message::array()},   {"shares", {x.share, y.share}}};
  for (const std::size_t model : known.models) {
    data["names"].push_back(names[model]);
    data["colours"].push_back(look.colour_of(model));
  }
  for (std::size_t i = 0; look.colours_groups() && i < look.groups.size(); ++i)
    data["groups"].push_back(Message::array({look.groups[i].name, report::series_colour(i)}));
  return data;
}

Message axis_labels(const Labels& labels) {
  return {{"title", labels.title},
          {"names", report::display_names(labels.names)},
          {"are_numbers", labels.are_numbers}};
}

Message heat_map(const Subject& of, const Grid& grid) {
  return {{"bucket", of.bucket().name()},
          {"rows", axis_labels(grid.rows)},
          {"columns", axis_labels(grid.columns)},
          {"values",
           of.call.arrays.hold(grid.values, {grid.rows.names.size(), grid.columns.names.size()})},
          {"scale", colours(of.look())}};
}

Message layers(const Subject& of) {
  const LayerChoice choice = of.layers();
  if (find_sets(of.result, of.contents.layers, "layers").size() > 2)
    throw input_error("this figure shows one group or two", "give layers= no more");
  const auto& [rows, columns] = choice.maps.front();
  return heat_map(of, layer_grid(of.result, of.bucket(), rows, columns));
}

Message groups(const Subject& of) {
  if (of.result.groups.empty())
    throw input_error("the result has no groups", "group= or a tensor= pattern makes them");
  return heat_map(of, group_grid(of.result, of.bucket()));
}

// Of things with a mean and an interval.
template <class Point>
Message estimates(const std::vector<Point>& all) {
  Message rows = Message::array();
  for (const Point& point : all)
    rows.push_back({point.mean, point.interval.low, point.interval.high});
  return rows;
}

Message curve(const Subject& of) {
  const LayerChoice choice = of.layers();
  if (choice.layered.empty() || find_sets(of.result, of.contents.layers, "layers").size() > 1)
    throw input_error("a curve goes over the layers of one group", "name it with layers=");
  const bool of_target = !of.result.method.target.empty() && of.contents.against.empty() &&
                         of.analysis.measure.is_spearman();
  const ModelSet& layered = choice.layered.front();
  const Curves curves = of_target ? target_curves(of.result, of.target(), layered)
                                  : layer_curves(of.result, of.analysis.measure, of.bucket(),
                                                 layered, choice.against);
  if (curves.lines.empty()) {
    throw input_error("a curve needs something to compare the layers with",
                      "give against= a model or a group");
  }
  Message lines = Message::array();
  for (const Curve& line : curves.lines)
    lines.push_back({line.name, report::series_colour(lines.size()), estimates(line.points)});
  return {{"bucket", of.bucket().name()},
          {"layers", axis_labels(curves.layers)},
          {"lines", std::move(lines)},
          {"ceiling", {curves.ceiling.low, curves.ceiling.high}}};
}

Message target(const Subject& of) {
  const TargetAnalysis analysis = of.target();
  const report::Look look = of.look();
  const std::vector<TargetScore> scores =
      scores_to_draw(analysis, look.arrangement(of.bucket()).order);
  Message data = {{"bucket", of.bucket().name()},
                  {"target", of.result.method.target},
                  {"scores", estimates(scores)},
                  {"models", analysis.models.size()},
                  {"ceiling", {analysis.ceiling.low, analysis.ceiling.high}}};
  for (const TargetScore& score : scores) {
    data["names"].push_back(look.names[score.model]);
    data["colours"].push_back(look.colour_of(score.model));
    data["marks"].push_back(marks_of(analysis, score));
  }
  return data;
}

// The boxes are as matplotlib's bxp() takes them.
Message spread(const Subject& of) {
  Message boxes = Message::array();
  for (const Agreement& bucket : of.analysis.buckets) {
    const std::vector<double> means = bucket.means();
    if (means.empty()) continue;
    const Interval middle = quartiles(means);
    boxes.push_back({{"label", bucket.name()},
                     {"whislo", means.back()},
                     {"q1", middle.low},
                     {"med", bucket.over_pairs.median},
                     {"q3", middle.high},
                     {"whishi", means.front()},
                     {"mean", bucket.over_pairs.mean},
                     {"means", of.call.arrays.hold(means)}});
  }
  if (boxes.empty()) throw input_error("no pair of models has a value", "");
  return {{"boxes", std::move(boxes)}};
}

template <class Point>
Message points(const std::vector<Point>& all) {
  std::vector<double> x;
  std::vector<double> y;
  for (const Point& point : all) {
    x.push_back(std::pow(10, point.log_frequency));
    y.push_back(point.mean);
  }
  return {{"x", x}, {"y", y}};
}

Message frequency(const Subject& of) {
  const ByFrequency buckets = buckets_by_frequency(of.analysis);
  if (buckets.series.empty()) throw InputError(buckets.why_none);
  Message all = Message::array();
  std::size_t lines = 0;
  for (const std::vector<Band>& series : buckets.series) {
    Message& line = all.emplace_back(points(series));
    line["colour"] = series.size() > 1 ? report::series_colour(lines++) : report::kGrey;
    line["estimates"] = estimates(series);
    for (const Band& band : series) line["names"].push_back(band.name);
  }
  return {{"series", std::move(all)}, {"by_rank", buckets.by_rank}};
}

Message words(const Subject& of) {
  if (!of.analysis.measure.is_spearman()) throw input_error("words go by Spearman's rho alone", "");
  const WordScatter scatter =
      words_by_frequency(of.result, summarise_words(of.result, {})[of.bucket_number()]);
  if (scatter.dots.empty()) throw InputError(scatter.why_none);
  Message data = points(scatter.dots);
  data.update({{"bucket", of.bucket().name()},
               {"trend", points(scatter.trend)},
               {"ends", points(scatter.ends)},
               {"by_rank", scatter.by_rank}});
  for (const Dot& dot : scatter.ends) data["ends"]["names"].push_back(of.result.words[dot.word]);
  return data;
}

}  // namespace

Message figure_data(const Result& result, const Call& call) {
  const std::map<std::string, Message (*)(const Subject&)> figures = {
      {"correlations", correlations},
      {"map", map},
      {"layers", layers},
      {"curve", curve},
      {"groups", groups},
      {"target", target},
      {"spread", spread},
      {"frequency", frequency},
      {"words", words}};
  ReportOptions asked;
  set_keywords(call.request["options"], cli::report_options(asked));
  const auto [held, chosen] = summarise_measures(result, asked.contents.measures);
  if (chosen.size() != 1) throw input_error("a figure shows one measure", "");
  Message data = figures.at(call.request["figure"])(
      {result, chosen.front(), held.front(), asked.contents, call});
  data["label"] = chosen.front().measure.label;
  return data;
}

}  // namespace rsa::python
