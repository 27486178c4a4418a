#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "base/wording.hpp"
#include "report/analysis/scaling.hpp"
#include "report/axis.hpp"
#include "report/figures.hpp"
#include "report/labels.hpp"

namespace rsa::report {
namespace {

// Both axes have one scale, or distances would mislead.
std::array<Axis, 2> axes_of(const std::array<Dimension, 2>& dimensions, double longest) {
  const Interval x = extent(dimensions[0].coordinates);
  const Interval y = extent(dimensions[1].coordinates);
  const double span = 1.24 * std::max({x.high - x.low, y.high - y.low, 0.01});
  const auto axis = [&](Interval range, double direction) {
    const double half = std::max(range.high - range.low + 0.18 * span, 0.4 * span) / 2;
    const double middle = std::midpoint(range.low, range.high);
    return stepped_axis({middle - half, middle + half}, direction * longest * 2 * half / span,
                        round_step(span, 9));
  };
  return {axis(x, 1), axis(y, -1)};
}

// In rows above the map, whose top right is `corner`.
void draw_groups_key(Svg& svg, const Look& look, Point corner) {
  std::vector<Point> places;
  Point at;
  for (const ModelSet& group : look.groups) {
    const double width = text_width(shortened(group.name, kLongestName), 11) + 26;
    if (at.x > 0 && at.x + width > corner.x) at = {0, at.y + 15};
    places.push_back(at);
    at.x += width;
  }
  for (std::size_t i = 0; i < places.size(); ++i) {
    const Point dot = {places[i].x + 4, corner.y - 12 + places[i].y - at.y};
    svg.dot(dot, 3.5, {series_colour(i)});
    svg.text({dot.x + 8, dot.y}, shortened(look.groups[i].name, kLongestName), {.size = 11});
  }
}

// Beside the map, if one column will do. Else below it.
void draw_key(Svg& svg, std::span<const std::string> names, std::span<const std::size_t> models,
              Point corner) {
  constexpr double kLineHeight = 14;
  const bool beside = kLineHeight * static_cast<double>(models.size()) < 40 - corner.y;
  const double column_width = widest(names, 11) + 30;
  const std::size_t columns = beside ? 1 : std::max(2L, std::lround(corner.x / column_width));
  const std::size_t rows = (models.size() + columns - 1) / columns;
  const Point first = beside ? Point{corner.x + 36, corner.y + 6} : Point{-20, 62};
  for (std::size_t i = 0; i < models.size(); ++i) {
    const std::size_t column = i / rows;
    const Point at = {first.x + column_width * static_cast<double>(column),
                      first.y + kLineHeight * static_cast<double>(i % rows)};
    svg.text(at, std::to_string(models[i] + 1), {Anchor::end, 11, kGrey});
    svg.text({at.x + 6, at.y}, names[models[i]], {.size = 11});
  }
}

}  // namespace

Figure model_map(const Look& look, const Measure& measure, const Agreement& bucket) {
  const Distances known = distances(mean_matrix(bucket, look.names.size()));
  const std::size_t count = known.models.size();
  if (count < 3) return {"", "A map needs three models with values."};
  const std::array<Dimension, 2> dimensions = dimensions_of(known.between);
  const bool crowded = count > kMostNamedModels;
  const std::array<Axis, 2> axes =
      axes_of(dimensions, std::clamp(110 * std::sqrt(count), 400.0, crowded ? 700.0 : 900.0));
  const auto& [x, y] = axes;
  const auto point = [&](std::size_t i) {
    return Point{axes[0](dimensions[0].coordinates[i]), axes[1](dimensions[1].coordinates[i])};
  };
  const std::vector<std::string> names = look.names_beside_colours();
  const std::vector<std::size_t> named = landmarks(dimensions);
  // Names that would bury the points give way to numbers and a key.
  constexpr double kWidestName = 200;
  double total = 0;
  for (const std::size_t i : named)
    total += std::min(text_width(names[known.models[i]], 11), kWidestName);
  const auto is_numbered = [&](std::size_t model) {
    return total > 2600 || text_width(names[model], 11) > kWidestName;
  };

  Svg svg;
  const auto title_of = [&](std::size_t i) {
    return fmt::format("Dimension {} ({:.0f}%)", i + 1, 100 * dimensions.at(i).share);
  };
  draw_x_axis(svg, x, y.length, title_of(0));
  draw_y_axis(svg, y, x.length, title_of(1));
  if (look.colours_groups()) draw_groups_key(svg, look, {x.length, y.length});
  const std::string title =
      fmt::format("Models by {}, bucket “{}”", measure.label, shortened(bucket.name(), 40));
  svg.heading(x.length / 2, title);
  std::vector<Segment> unnamed;
  for (std::size_t i = 0; i < count; ++i) {
    const std::size_t model = known.models[i];
    if (!std::ranges::binary_search(named, i)) unnamed.push_back({point(i), point(i)});
    svg.dot(point(i), crowded ? 2.2 : 3.5, {look.colour_of(model), crowded ? 0.55 : 0.85},
            look.names[model]);
  }
  std::vector<Label> labels;
  std::vector<std::size_t> keyed;
  for (const std::size_t i : named) {
    const std::size_t model = known.models[i];
    if (is_numbered(model)) keyed.push_back(model);
    labels.push_back({point(i), is_numbered(model) ? std::to_string(model + 1) : names[model],
                      look.colours_groups() ? look.colour_of(model) : kInk});
    if (crowded) svg.dot(point(i), 3, {look.colour_of(model), 1, kInk});
  }
  draw_labels(svg, labels, {2, y.length, x.length, -2}, unnamed);
  if (!keyed.empty()) draw_key(svg, look.names, keyed, {x.length, y.length});

  std::string caption = fmt::format(
      "Classical multidimensional scaling of the distances √(2 − 2{}). The two dimensions "
      "hold {:.0f}% of the variance; models that look close may differ in the rest.",
      measure.symbol, 100 * (dimensions[0].share + dimensions[1].share));
  if (crowded) caption += " A few are named; in a browser, point at any other for its name.";
  constexpr std::size_t kMostListed = 10;
  std::vector<std::string> missing;
  missing.reserve(known.left_out.size());
  for (const std::size_t model : known.left_out) missing.push_back(look.names[model]);
  if (!missing.empty()) {
    caption += fmt::format(
        " Left out for lack of values: {}.",
        missing.size() > kMostListed ? counted(missing.size(), "model") : comma_list(missing));
  }
  return {svg.finish(title), caption};
}

}  // namespace rsa::report
