#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "report/svg.hpp"

namespace rsa::report {

inline constexpr std::size_t kLongestName = 56;

/// `text`, with an ellipsis for its middle if it has more than `characters`.
std::string shortened(std::string_view text, std::size_t characters);

/// The names as figures show them. One that is too long is shortened and ends in its number in the
/// list, from 1, so that no two become the same.
std::vector<std::string> display_names(std::span<const std::string> names);

/// The width of the widest.
double widest(std::span<const std::string> names, double size);

struct Label {
  Point point;
  std::string text;
  std::string_view colour = kInk;
};

struct Segment {
  Point from;
  Point to;
};

/// Writes each label near its point, with a line to it wherever another point could be meant. No
/// label hides another or a point. As far as there is room, they stay in `area` and off `lines`.
void draw_labels(Svg& svg, std::span<const Label> labels, const Box& area,
                 std::span<const Segment> lines = {});

/// Writes each label to the right of its point, moved up or down as far as the others need, and no
/// lower than `bottom`.
void draw_end_labels(Svg& svg, std::vector<Label> labels, double bottom);

}  // namespace rsa::report
