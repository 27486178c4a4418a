#include "report/box_rows.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>

namespace rsa::report {
namespace {

void draw_dots(Svg& svg, const Axis& x, double y, double half, std::span<const double> values) {
  const bool few = values.size() <= 50;
  double lane = 0.5;
  for (const double value : values) {
    svg.dot({x(value), y + (2 * lane - 1) * (half - 2)}, few ? 2.2 : 1.4, {kBlue, 0.5});
    lane = std::fmod(lane + std::numbers::phi, 1);  // Keeps neighbours apart, without chance.
  }
}

void draw_box(Svg& svg, const Axis& x, double y, double half, const std::vector<double>& values) {
  const Interval all = extent(values);
  const Interval middle = quartiles(values);
  const Summary summary = summarise(values);
  svg.line({x(all.low), y}, {x(middle.low), y});
  svg.line({x(middle.high), y}, {x(all.high), y});
  svg.frame({x(middle.low), y - half, x(middle.high), y + half});
  svg.line({x(summary.median), y - half}, {x(summary.median), y + half}, {kInk, 2});
  const double mean = x(summary.mean);
  svg.path(std::to_array<Point>(
               {{mean - 4, y}, {mean, y - 4}, {mean + 4, y}, {mean, y + 4}, {mean - 4, y}}),
           {kInk, 0.6}, kVermilion);
}

}  // namespace

void draw_box_rows(Svg& svg, std::span<const BoxRow> rows, const Axis& x, std::string_view title,
                   BoxStyle style) {
  const double top = -style.row_height * static_cast<double>(rows.size()) - 4;
  const double half = std::round(0.29 * style.row_height);
  draw_x_axis(svg, x, top, title);
  for (std::size_t i = 0; i < rows.size(); ++i) {
    const auto& [name, values] = rows[i];
    const double y = top + style.row_height * (static_cast<double>(i) + 0.5);
    if (style.named) svg.text({-10, y}, name, {Anchor::end});
    if (values.empty()) {
      svg.text({6, y}, "no values", {.colour = kGrey});
      continue;
    }
    if (style.dotted) draw_dots(svg, x, y, half, values);
    draw_box(svg, x, y, half, values);
  }
}

}  // namespace rsa::report
