#include "report/axis.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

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
  // At least one decade, so that there are ticks to show.
  const double half = std::max((range.high - range.low) * 0.58, 0.5);
  const double middle = std::midpoint(range.low, range.high);
  Axis axis = {{middle - half, middle + half}, length, {}};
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
  double widest = 0;
  for (const auto& [value, label] : axis.ticks) {
    const double y = axis(value);
    if (y < -0.5) svg.line({0, y}, {across, y}, {kFaint});  // Not over the x axis.
    svg.line({0, y}, {-kTickLength, y});
    svg.text({-7, y}, label, {Anchor::end, kTickFontSize});
    widest = std::max(widest, text_width(label, kTickFontSize));
  }
  svg.line({0, 0}, {0, axis.length});
  svg.text({-widest - 21, axis.length / 2}, title, {.anchor = Anchor::middle, .degrees = 90});
}

}  // namespace rsa::report
