#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>

#include "report/axis.hpp"
#include "report/figures.hpp"
#include "report/labels.hpp"

namespace rsa::report {
namespace {

constexpr double kRowHeight = 32;
constexpr double kHalfBox = 9;
// More dots than this merge into a bar.
constexpr std::size_t kMostDots = 500;

void draw_dots(Svg& svg, const Axis& x, double y, std::span<const double> means) {
  const bool few = means.size() <= 50;
  double lane = 0.5;
  for (const double mean : means) {
    svg.dot({x(mean), y + (2 * lane - 1) * (kHalfBox - 2)}, few ? 2.2 : 1.4, {kBlue, 0.5});
    lane = std::fmod(lane + std::numbers::phi, 1);  // Keeps neighbours apart, without chance.
  }
}

void draw_box(Svg& svg, const Axis& x, double y, const std::vector<double>& means) {
  const Interval all = extent(means);
  const Interval middle = quartiles(means);
  const Summary summary = summarise(means);
  svg.line({x(all.low), y}, {x(middle.low), y});
  svg.line({x(middle.high), y}, {x(all.high), y});
  svg.frame({x(middle.low), y - kHalfBox, x(middle.high), y + kHalfBox});
  svg.line({x(summary.median), y - kHalfBox}, {x(summary.median), y + kHalfBox}, {kInk, 2});
  const double mean = x(summary.mean);
  svg.path(std::to_array<Point>(
               {{mean - 4, y}, {mean, y - 4}, {mean + 4, y}, {mean, y + 4}, {mean - 4, y}}),
           {kInk, 0.6}, kVermilion);
}

}  // namespace

Figure spread_plot(const MeasureAnalysis& analysis) {
  std::vector<double> all = {0};
  std::vector<std::string> names;
  std::vector<std::vector<double>> by_bucket;
  for (const Agreement& bucket : analysis.buckets) {
    std::ranges::copy(by_bucket.emplace_back(bucket.means()), std::back_inserter(all));
    names.push_back(bucket.name());
  }
  if (all.size() == 1) return {"", "No pair of models has a value."};
  const bool dotted = analysis.buckets.front().pairs.size() <= kMostDots;
  const Axis x = round_axis(extent(all), 480);
  const double top = -kRowHeight * static_cast<double>(names.size()) - 4;

  Svg svg;
  const std::string title = fmt::format("Mean {} of a pair of models", analysis.measure.label);
  draw_x_axis(svg, x, top, title);
  names = display_names(names);
  for (std::size_t i = 0; i < names.size(); ++i) {
    const double y = top + kRowHeight * (static_cast<double>(i) + 0.5);
    const std::vector<double>& means = by_bucket[i];
    svg.text({-10, y}, names[i], {Anchor::end});
    if (means.empty()) {
      svg.text({6, y}, "no values", {.colour = kGrey});
      continue;
    }
    if (dotted) draw_dots(svg, x, y, means);
    draw_box(svg, x, y, means);
  }
  return {svg.finish(title),
          fmt::format("{}A box spans the middle half of the pairs and its whiskers span them all. "
                      "The bar is the median and the diamond the mean.",
                      dotted ? "Each dot is a pair of models. " : "")};
}

}  // namespace rsa::report
