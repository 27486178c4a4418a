#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "report/analysis/inference.hpp"
#include "report/analysis/model_sets.hpp"
#include "report/svg.hpp"

namespace rsa::report {

/// The least room that a name takes in a column of names.
inline constexpr double kNamePitch = 11;

struct Tick {
  double value = 0;
  std::string label;
};

/// Maps `range` linearly onto the pixels from 0 to `length`.
struct Axis {
  Interval range;
  double length = 0;  ///< Negative for an axis that runs up the page.
  std::vector<Tick> ticks;

  double operator()(double value) const {
    return (value - range.low) / (range.high - range.low) * length;
  }
};

/// From the least to the greatest of `values`, of which there must be one.
Interval extent(std::span<const double> values);

/// The least that holds both. A NaN end counts for nothing.
Interval hull(Interval a, Interval b);

/// A round step, 1, 2 or 5 times a power of ten, that cuts `span` into at most `parts`.
double round_step(double span, double parts);

/// Over `range` exactly, with a tick at each multiple of `step`.
Axis stepped_axis(Interval range, double length, double step);

/// Widens `range` to round numbers.
Axis round_axis(Interval range, double length);

/// Likewise, for values that are the base-10 logarithms of what the ticks show.
Axis log_axis(Interval range, double length);

/// Each draws an axis from the origin, with grid lines that reach `across` pixels from it.
void draw_x_axis(Svg& svg, const Axis& axis, double across, std::string_view title);
void draw_y_axis(Svg& svg, const Axis& axis, double across, std::string_view title);

/// Of names that are `pitch` apart and need `room`, every so many can be written.
std::size_t name_stride(double pitch, double room = kNamePitch);

/// Names the columns, each `pitch` wide from x = 0, under the line at `y`: as many as have room.
void draw_names_below(Svg& svg, const Labels& labels, double y, double pitch);

/// Level or upright, with caps that reach `cap` to either side. Nothing, if an end is NaN.
void draw_error_bar(Svg& svg, Point from, Point to, Stroke stroke, double cap = 2.5);

/// The band of a noise ceiling, which shows even if its bounds are the same.
void draw_ceiling(Svg& svg, const Box& band);

}  // namespace rsa::report
