#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <ranges>

#include "report/analysis/by_frequency.hpp"
#include "report/axis.hpp"
#include "report/figures.hpp"
#include "report/labels.hpp"

namespace rsa::report {
namespace {

void draw_bands(Svg& svg, const Axis& x, const Axis& y, const ByFrequency& buckets) {
  std::vector<Label> labels;
  std::vector<Segment> segments;
  std::size_t lines = 0;
  for (const std::vector<Band>& series : buckets.series) {
    const std::string_view colour = series.size() > 1 ? series_colour(lines++) : kGrey;
    std::vector<Point> points;
    for (const Band& band : series) {
      const Point point = {x(band.log_frequency), y(band.mean)};
      if (!points.empty()) segments.push_back({points.back(), point});
      points.push_back(point);
      if (!std::isnan(band.interval.low)) {
        segments.push_back({{point.x, y(band.interval.low)}, {point.x, y(band.interval.high)}});
        draw_error_bar(svg, segments.back().from, segments.back().to, {colour}, 4);
      }
      labels.push_back({point, shortened(band.name, 24), colour});
    }
    if (points.size() > 1) svg.path(points, {colour, 1.5});
  }
  draw_labels(svg, labels, {2, y.length, x.length + 40, -2}, segments);
  for (const Label& label : labels) svg.dot(label.point, 3, {label.colour});
}

}  // namespace

Figure frequency_plot(const MeasureAnalysis& analysis) {
  const ByFrequency buckets = buckets_by_frequency(analysis);
  if (buckets.series.empty()) return {"", buckets.why_none};
  const bool by_rank = buckets.by_rank;
  std::vector<double> frequencies;
  std::vector<double> means = {0};
  std::size_t with_bars = 0;
  for (const Band& band : std::views::join(buckets.series)) {
    frequencies.push_back(band.log_frequency);
    means.push_back(band.mean);
    if (std::isnan(band.interval.low)) continue;
    means.insert(means.end(), {band.interval.low, band.interval.high});
    ++with_bars;
  }
  const Axis x = log_axis(extent(frequencies), 500);
  const Axis y = round_axis(extent(means), -340);

  Svg svg;
  draw_x_axis(svg, x, y.length,
              by_rank ? "Median frequency rank of the sampled words (1 is the most frequent)"
                      : "Median count of the sampled words");
  draw_y_axis(svg, y, x.length, fmt::format("Mean {} over pairs", analysis.measure.label));
  draw_bands(svg, x, y, buckets);
  return {svg.finish(fmt::format("{} against word frequency", analysis.measure.label)),
          fmt::format(
              "Each point is a bucket, on a logarithmic scale of frequency. Lines join "
              "buckets that are frequency bands of one kind of word.{}{}{}",
              with_bars > 0 ? " Bars are 95% intervals over the samples, for these models." : "",
              with_bars < frequencies.size() ? " A bucket of one sample has no error bar." : "",
              by_rank ? kRanksCaption : "")};
}

}  // namespace rsa::report
