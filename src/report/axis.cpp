#include "report/axis.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>

#include "report/labels.hpp"

namespace rsa::report {
namespace {

constexpr double kTickLength = 4;
constexpr double kRounding = 1e-9;
constexpr double kTickFontSize = 11;

std::string with_commas(double whole) {
  std::string digits = decimal(whole, 0);
  for (auto at = std::ssize(digits) - 3; at > 0; at -= 3) digits.insert(digits.begin() + at, ',');
  return digits;
}

}  // namespace

Interval extent(std::span<const double> values) {
  const auto [low, high] = std::ranges::minmax(values);
  return {low, high};
}

Interval hull(Interval a, Interval b) {
  return {std::fmin(a.low, b.low), std::fmax(a.high, b.high)};
}

double round_step(double span, double parts) {
  const double least = span / parts;
  const double power = std::pow(10, std::floor(std::log10(least)));
  for (const double factor : {1, 2, 5}) {
    if (factor * power >= least * (1 - kRounding)) return factor * power;
  }
  return 10 * power;
}

Axis stepped_axis(Interval range, double length, double step) {
  Axis axis = {range, length, {}};
  const int decimals = std::max(0, static_cast<int>(std::ceil(-std::log10(step) - kRounding)));
  const auto last = std::lround(std::floor(range.high / step + kRounding));
  for (auto i = std::lround(std::ceil(range.low / step - kRounding)); i <= last; ++i) {
    const double value = static_cast<double>(i) * step;
    axis.ticks.push_back({value, decimal(value, decimals)});
  }
  return axis;
}

Axis round_axis(Interval range, double length) {
  constexpr double kPixelsPerTick = 48;
  constexpr double kLeastSpan = 0.002;
  const double step = round_step(std::max(range.high - range.low, kLeastSpan),
                                 std::max(2.0, std::abs(length) / kPixelsPerTick));
  const double low = std::floor(range.low / step + kRounding) * step;
  const double high = std::max(std::ceil(range.high / step - kRounding) * step, low + step);
  return stepped_axis({low, high}, length, step);
}

Axis log_axis(Interval range, double length) {
  const double half = std::max((range.high - range.low) * 0.58, 0.1);
  const double middle = std::midpoint(range.low, range.high);
  Axis axis = {{middle - half, middle + half}, length, {}};
  if (half < 0.5) {  // Less than a decade has too few of the usual ticks.
    const Interval counts = {std::pow(10, axis.range.low), std::pow(10, axis.range.high)};
    const double step = std::max(1.0, round_step(counts.high - counts.low, 6));
    for (const Tick& tick : stepped_axis(counts, length, step).ticks)
      axis.ticks.push_back({std::log10(tick.value), with_commas(tick.value)});
    return axis;
  }
  const bool crowded = half > 1.5;
  for (int decade = 0; decade <= axis.range.high; ++decade) {
    for (const int factor : {1, 2, 5}) {
      const double value = decade + std::log10(factor);
      if (value < axis.range.low || value > axis.range.high || (crowded && factor > 1)) continue;
      axis.ticks.push_back({value, with_commas(std::pow(10, value))});
    }
  }
  return axis;
}

void draw_x_axis(Svg& svg, const Axis& axis, double across, std::string_view title) {
  for (const auto& [value, label] : axis.ticks) {
    const double x = axis(value);
    svg.line({x, 0}, {x, across}, {kFaint});
    svg.line({x, 0}, {x, kTickLength});
    svg.text({x, 14}, label, {Anchor::middle, kTickFontSize});
  }
  svg.line({0, 0}, {axis.length, 0});
  svg.text({axis.length / 2, 34}, title, {Anchor::middle});
}

void draw_y_axis(Svg& svg, const Axis& axis, double across, std::string_view title) {
  double longest = 0;
  for (const auto& [value, label] : axis.ticks) {
    const double y = axis(value);
    if (y < -0.5) svg.line({0, y}, {across, y}, {kFaint});  // Not over the x axis.
    svg.line({0, y}, {-kTickLength, y});
    svg.text({-7, y}, label, {Anchor::end, kTickFontSize});
    longest = std::max(longest, text_width(label, kTickFontSize));
  }
  svg.line({0, 0}, {0, axis.length});
  svg.text({-longest - 21, axis.length / 2}, title, {.anchor = Anchor::middle, .degrees = 90});
}

std::size_t name_stride(double pitch, double room) {
  return pitch >= room ? 1 : static_cast<std::size_t>(std::lround(round_step(room, pitch)));
}

void draw_names_below(Svg& svg, const Labels& labels, double y, double pitch) {
  const std::vector<std::string> names = display_names(labels.names);
  const double size = pitch < 13 && !labels.are_numbers ? 10 : kTickFontSize;
  const double longest = widest(names, size);
  const bool is_level = labels.are_numbers || longest + 4 <= pitch;
  const double degrees = is_level ? 0 : pitch >= 18 ? 45 : 90;
  const std::size_t stride =
      name_stride(pitch, is_level && longest + 4 > pitch ? longest + 12 : kNamePitch);
  for (std::size_t i = 0; i < names.size(); i += stride) {
    const double x = pitch * (static_cast<double>(i) + 0.5);
    svg.line({x, y}, {x, y + 3}, {kGrey});
    svg.text({x, y + (is_level ? 12 : 8)}, names[i],
             {is_level ? Anchor::middle : Anchor::end, size, kInk, degrees});
  }
  const double depth = is_level ? 6 : longest * std::sin(degrees * std::numbers::pi / 180);
  svg.text({pitch * static_cast<double>(names.size()) / 2, y + depth + 24},
           shortened(labels.title, kLongestName), {Anchor::middle});
}

void draw_error_bar(Svg& svg, Point from, Point to, Stroke stroke, double cap) {
  if (std::isnan(from.x + from.y + to.x + to.y)) return;
  svg.line(from, to, stroke);
  if (cap == 0) return;
  const Point reach = from.x == to.x ? Point{cap, 0} : Point{0, cap};
  for (const Point end : {from, to})
    svg.line({end.x - reach.x, end.y - reach.y}, {end.x + reach.x, end.y + reach.y}, stroke);
}

void draw_ceiling(Svg& svg, const Box& band) {
  svg.boxes({&band, 1}, {kGrey, 0.25});
  svg.frame(band, {"#b0b0b0", 0.6});
}

}  // namespace rsa::report
