#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "report/axis.hpp"
#include "report/figures.hpp"
#include "report/labels.hpp"

namespace rsa::report {
namespace {

// Beyond this many, dots and caps would run together.
constexpr std::size_t kMostMarked = 50;

void draw_curve(Svg& svg, const Curve& curve, double pitch, const Axis& y,
                std::string_view colour) {
  const bool marked = curve.points.size() <= kMostMarked;
  std::vector<Point> line;
  const auto end_line = [&] {
    if (line.size() > 1) svg.path(line, {colour, 1.5});
    if (line.size() == 1 && !marked) svg.dot(line[0], 1.5, {colour});
    line.clear();
  };
  for (std::size_t i = 0; i < curve.points.size(); ++i) {
    const auto [mean, interval] = curve.points[i];
    if (std::isnan(mean)) {
      end_line();
      continue;
    }
    const Point at = line.emplace_back(Point{pitch * (static_cast<double>(i) + 0.5), y(mean)});
    draw_error_bar(svg, {at.x, y(interval.low)}, {at.x, y(interval.high)},
                   {colour, marked ? 1 : 0.4}, marked ? 2.5 : 0);
    if (marked) svg.dot(at, 2.8, {colour});
  }
  end_line();
}

}  // namespace

Interval range_of(std::span<const Curves> figures) {
  Interval range = {0, 0};
  for (const Curves& figure : figures) {
    for (const Curve& curve : figure.lines) {
      for (const auto& [mean, interval] : curve.points)
        range = hull(hull(range, {mean, mean}), interval);
    }
  }
  return range;
}

Figure curve_plot(const Curves& curves, Interval range, const Measure& measure,
                  const Agreement& bucket) {
  const auto layers = static_cast<double>(curves.layers.names.size());
  const double width = std::clamp(28 * layers, 240.0, curves.layers.are_numbers ? 440.0 : 640.0);
  const Axis y = round_axis(range, -280);
  Svg svg;
  std::vector<Label> ends;
  const bool has_ceiling = !std::isnan(curves.ceiling.low);
  if (has_ceiling) {
    const Box band = {0, y(curves.ceiling.high), width, y(curves.ceiling.low)};
    draw_ceiling(svg, band);
    ends.push_back({{width, band.centre().y}, "noise ceiling", kGrey});
  }
  draw_y_axis(svg, y, width, fmt::format("Mean {}", measure.label));
  svg.line({0, 0}, {width, 0});
  draw_names_below(svg, curves.layers, 0, width / layers);
  std::string missing;
  bool has_values = false;
  bool has_bars = false;
  for (std::size_t i = 0; i < curves.lines.size(); ++i) {
    const Curve& curve = curves.lines[i];
    draw_curve(svg, curve, width / layers, y, series_colour(i));
    double last = kUndefined;
    for (const auto& [mean, interval] : curve.points) {
      if (!std::isnan(mean)) last = mean;
      has_bars = has_bars || !std::isnan(interval.low);
    }
    if (std::isnan(last)) {
      missing += fmt::format(" “{}” has no values here.", curve.name);
    } else {
      has_values = true;
      ends.push_back({{width, y(last)}, shortened(curve.name, kLongestName), series_colour(i)});
    }
  }
  if (!has_values)
    return {"", fmt::format("The curves over “{}” have no values here.", curves.layers.title)};
  draw_end_labels(svg, ends, -6);
  const std::string title = bucket_title(bucket);
  svg.heading(width / 2, title);
  return {svg.finish(title),
          fmt::format("Each layer’s agreement with the model or group named at a line’s end.{}{}{}",
                      has_bars ? " Bars are 95% intervals." : "",
                      has_ceiling ? kCeilingCaption : "", missing)};
}

}  // namespace rsa::report
