#include "report/labels.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <limits>
#include <numbers>
#include <numeric>

namespace rsa::report {
namespace {

constexpr double kLabelSize = 11;
constexpr double kPointRadius = 5;
constexpr double kNearest = 7;
constexpr double kShortestLine = 11;

bool contains(const Box& outer, const Box& inner) {
  return inner.left >= outer.left && inner.right <= outer.right && inner.top >= outer.top &&
         inner.bottom <= outer.bottom;
}

// The place `gap` away from `point` in the direction of `angle`.
Box place_at(Point point, double half_width, double gap, double angle) {
  constexpr double kHalfHeight = kLabelSize / 2 + 0.5;
  const auto side = [](double direction) { return std::clamp(2 * direction, -1.0, 1.0); };
  const double x = std::cos(angle);
  const double y = -std::sin(angle);
  return Box::around(
      {point.x + gap * x + half_width * side(x), point.y + gap * y + kHalfHeight * side(y)},
      half_width, kHalfHeight);
}

Point nearest_in(const Box& box, Point point) {
  return {std::clamp(point.x, box.left, box.right), std::clamp(point.y, box.top, box.bottom)};
}

double distance(Point a, Point b) { return std::hypot(a.x - b.x, a.y - b.y); }

bool overlaps_any(const Box& box, std::span<const Box> others) {
  return std::ranges::any_of(others, [&](const Box& other) { return other.overlaps(box); });
}

// Small boxes that cover a line.
std::vector<Box> along(const Segment& line) {
  const auto [from, to] = line;
  const int steps = 1 + static_cast<int>(distance(from, to) / 3);
  std::vector<Box> boxes;
  for (int step = 0; step < steps; ++step) {
    const double part = static_cast<double>(step) / steps;
    boxes.push_back(
        Box::around({std::lerp(from.x, to.x, part), std::lerp(from.y, to.y, part)}, 0.5, 0.5));
  }
  return boxes;
}

class Placer {
 public:
  Placer(std::span<const Label> labels, const Box& area) : labels_(labels), area_(area) {
    for (const Label& label : labels) {
      points_.push_back(Box::around(label.point, kPointRadius, kPointRadius));
    }
  }

  void avoid(const Segment& line) { std::ranges::copy(along(line), std::back_inserter(lines_)); }

  // The cheapest place that hides no point or label, searched ring by ring.
  Box place(const Label& label) {
    constexpr int kDirections = 24;
    const double half_width = text_width(label.text, kLabelSize) / 2 + 1.5;
    Box best;
    double least = std::numeric_limits<double>::infinity();
    for (int ring = 0;; ++ring) {
      const double gap = ring == 0 ? kNearest : kShortestLine + 4 * ring;
      if (gap >= least) return placed_.emplace_back(best);
      // Right, left, above and below first, then the directions between.
      for (const int offset : {0, 3, 1, 2, 4, 5}) {
        for (const int quarter : {0, 12, 6, 18}) {
          const double angle = 2 * std::numbers::pi * (quarter + offset) / kDirections;
          const Box box = place_at(label.point, half_width, gap, angle);
          if (overlaps_any(box, points_) || overlaps_any(box, placed_)) continue;
          const double cost = gap + penalty(label, box);
          if (cost >= least) continue;
          least = cost;
          best = box;
        }
      }
    }
  }

 private:
  // How many pixels further away a label had better be than in this place.
  double penalty(const Label& label, const Box& box) const {
    constexpr double kMisleading = 100;
    constexpr double kUntidy = 15;
    const double cost = !contains(area_, box) || overlaps_any(box, lines_) ? kMisleading : 0;
    const Point end = nearest_in(box, label.point);
    const double gap = distance(label.point, end);
    if (gap < kShortestLine) {
      // Without a line, it must be clear which point is meant.
      const bool in_doubt = std::ranges::any_of(labels_, [&](const Label& other) {
        return &other != &label && distance(other.point, nearest_in(box, other.point)) < gap + 3;
      });
      return cost + (in_doubt ? kMisleading : 0);
    }
    const std::vector<Box> line = along({label.point, end});
    const auto crosses = [&](std::span<const Box> boxes, std::size_t from) {
      return std::ranges::any_of(std::span(line).subspan(from),
                                 [&](const Box& piece) { return overlaps_any(piece, boxes); });
    };
    // The line's first pieces lie on its own point.
    return cost + (crosses(placed_, 0) ? kMisleading : 0) + (crosses(points_, 3) ? kUntidy : 0);
  }

  std::span<const Label> labels_;
  Box area_;
  std::vector<Box> points_;
  std::vector<Box> lines_;
  std::vector<Box> placed_;
};

}  // namespace

std::string shortened(std::string_view text, std::size_t characters) {
  std::vector<std::size_t> starts;
  for (std::size_t i = 0; i < text.size(); ++i) {
    if ((text[i] & 0xC0) != 0x80) starts.push_back(i);
  }
  if (starts.size() <= characters) return std::string(text);
  const std::size_t half = (characters - 1) / 2;
  return fmt::format("{}…{}", text.substr(0, starts[half]),
                     text.substr(starts[starts.size() - half]));
}

std::vector<std::string> display_names(std::span<const std::string> names) {
  std::vector<std::string> shown;
  for (const std::string& name : names) {
    shown.push_back(
        shortened(name, kLongestName) == name
            ? name
            : fmt::format("{} [{}]", shortened(name, kLongestName - 5), shown.size() + 1));
  }
  return shown;
}

double widest(std::span<const std::string> names, double size) {
  double width = 0;
  for (const std::string& name : names) width = std::max(width, text_width(name, size));
  return width;
}

void draw_end_labels(Svg& svg, std::vector<Label> labels, double bottom) {
  constexpr double kLineHeight = 13;
  std::ranges::stable_sort(labels, {}, [](const Label& label) { return label.point.y; });
  std::vector<double> heights(labels.size());
  for (std::size_t i = 0; i < labels.size(); ++i) {
    heights[i] =
        i == 0 ? labels[i].point.y : std::max(labels[i].point.y, heights[i - 1] + kLineHeight);
  }
  for (std::size_t i = labels.size(); i-- > 0;) {
    const auto& [point, text, colour] = labels[i];
    const double y = std::min(heights[i], bottom);
    svg.line({point.x + 2, point.y}, {point.x + 11, y}, {colour, 0.6});
    svg.text({point.x + 14, y}, text, {Anchor::start, kLabelSize, colour});
    bottom = y - kLineHeight;
  }
}

void draw_labels(Svg& svg, std::span<const Label> labels, const Box& area,
                 std::span<const Segment> lines) {
  Placer placer(labels, area);
  for (const Segment& line : lines) placer.avoid(line);
  // The most crowded go first, while there is still a way out for their lines.
  std::vector<const Label*> order;
  for (const Label& label : labels) order.push_back(&label);
  std::ranges::stable_sort(order, std::greater(), [&](const Label* label) {
    return std::ranges::count_if(labels, [&](const Label& other) {
      return distance(label->point, other.point) < 2 * kShortestLine;
    });
  });
  for (const Label* next : order) {
    const Label& label = *next;
    const Box box = placer.place(label);
    const Point end = nearest_in(box, label.point);
    if (distance(label.point, end) > kShortestLine) {
      svg.line(label.point, end, {kGrey, 0.6});
      placer.avoid({label.point, end});
    }
    // The width is an estimate, so the text is tied to the side that faces its point.
    const Anchor anchor = end.x == box.left    ? Anchor::start
                          : end.x == box.right ? Anchor::end
                                               : Anchor::middle;
    svg.text({anchor == Anchor::middle ? std::midpoint(box.left, box.right) : end.x,
              std::midpoint(box.top, box.bottom)},
             label.text, {anchor, kLabelSize, label.colour});
  }
}

}  // namespace rsa::report
