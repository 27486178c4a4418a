#include <fmt/format.h>

#include <cmath>

#include "report/box_rows.hpp"
#include "report/figures.hpp"
#include "report/labels.hpp"

namespace rsa::report {

Figure spread_plot(const MeasureAnalysis& analysis) {
  constexpr std::size_t kMostDots = 500;  // More would merge into a bar.
  std::vector<std::string> names;
  names.reserve(analysis.buckets.size());
  for (const Agreement& bucket : analysis.buckets) names.push_back(bucket.name());
  std::vector<BoxRow> rows;
  Interval range;
  for (const std::string& name : display_names(names)) {
    rows.push_back({name, analysis.buckets[rows.size()].means()});
    if (!rows.back().values.empty()) range = hull(range, extent(rows.back().values));
  }
  if (std::isnan(range.low)) return {"", "No pair of models has a value."};
  const bool dotted = analysis.buckets.front().pairs.size() <= kMostDots;
  const std::string title = fmt::format("Mean {} of a pair of models", analysis.measure.label);
  Svg svg;
  draw_box_rows(svg, rows, round_axis(hull(range, {0, 0}), 480), title, {.dotted = dotted});
  return {
      svg.finish(title),
      fmt::format("{}A box spans the middle half of the pairs and its whiskers span them all. {}",
                  dotted ? "Each dot is a pair of models. " : "", kBoxMarksCaption)};
}

}  // namespace rsa::report
