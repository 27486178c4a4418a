#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "report/axis.hpp"
#include "report/figures.hpp"
#include "report/heat_map.hpp"
#include "report/labels.hpp"

namespace rsa::report {
namespace {

constexpr double kLeastForValues = 24;

double pitch_of(const Labels& labels) {
  const auto count = static_cast<double>(labels.names.size());
  if (count <= 20) return std::clamp(std::floor(360 / count), kLeastForValues + 2, 44.0);
  // A number can be guessed from its neighbours, but a name cannot.
  return std::max(400 / count, labels.are_numbers || count > 80 ? 0 : kNamePitch);
}

// Square, unless that would squeeze the shorter side to a sliver.
Point cell_of(const Grid& grid) {
  const Point cell = {pitch_of(grid.columns), pitch_of(grid.rows)};
  const auto [least, most] = std::minmax(cell.x, cell.y);
  return most < 2.3 * least ? Point{least, least} : cell;
}

void draw_values(Svg& svg, const Grid& grid, Point cell, const ColourScale& scale,
                 const std::vector<bool>& is_blank) {
  const std::size_t columns = grid.columns.names.size();
  for (std::size_t i = 0; i < grid.values.size(); ++i) {
    const double value = grid.values[i];
    const std::size_t row = i / columns;
    if (std::isnan(value) || is_blank[i]) continue;
    svg.text({cell.x * (static_cast<double>(i % columns) + 0.5),
              cell.y * (static_cast<double>(row) + 0.5)},
             cell_text(value),
             {Anchor::middle, cell.x < 30 ? 10.0 : 11.0, scale.is_dark(value) ? "#ffffff" : kInk});
  }
}

}  // namespace

std::string grid_plot(const Grid& grid, const ColourScale& scale, const GridStyle& style) {
  const std::size_t columns = grid.columns.names.size();
  const std::size_t rows = grid.rows.names.size();
  const Point cell = cell_of(grid);
  const Point size = {cell.x * static_cast<double>(columns), cell.y * static_cast<double>(rows)};
  Grid drawn = grid;
  std::vector<bool> is_blank(grid.values.size());
  for (std::size_t row = 0; row < rows; ++row) {
    const std::size_t line = style.runs_upwards ? rows - 1 - row : row;
    std::ranges::copy(std::span(grid.values).subspan(row * columns, columns),
                      &drawn.values[line * columns]);
    if (style.has_trivial_diagonal) is_blank[line * columns + row] = true;
  }

  Svg svg;
  draw_cells(svg, drawn.values, columns, cell, scale);
  if (std::min(cell.x, cell.y) >= kLeastForValues) draw_values(svg, drawn, cell, scale, is_blank);
  draw_names_below(svg, grid.columns, size.y, cell.x);
  const std::vector<std::string> names = display_names(grid.rows.names);
  const double font = cell.y < 13 && !grid.rows.are_numbers ? 10 : 11;
  for (std::size_t row = 0; row < rows; row += name_stride(cell.y, cell.y < kNamePitch ? 24 : 0)) {
    const double down = cell.y * (static_cast<double>(row) + 0.5);
    const double y = style.runs_upwards ? size.y - down : down;
    svg.line({-3, y}, {0, y}, {kGrey});
    svg.text({-6, y}, names[row], {Anchor::end, font});
  }
  svg.text({-widest(names, font) - 20, size.y / 2}, shortened(grid.rows.title, kLongestName),
           {.anchor = Anchor::middle, .degrees = 90});
  const double bar = std::clamp(size.y, 120.0, 240.0);
  draw_colour_bar(svg, scale, {size.x + 14, (size.y - bar) / 2}, bar, style.quantity);
  svg.heading(size.x / 2, style.title);
  return svg.finish(style.title);
}

Figure layer_map(const Look& look, const Measure& measure, const Agreement& bucket,
                 const ModelSet& rows, const ModelSet& columns) {
  const Grid grid = layer_grid(look.result, bucket, rows, columns);
  const bool is_within = rows.name == columns.name;
  const std::string subject = is_within ? fmt::format("“{}” with itself", rows.name)
                                        : fmt::format("“{}” against “{}”", rows.name, columns.name);
  const std::size_t missing =
      std::ranges::count_if(grid.values, [](double value) { return std::isnan(value); });
  if (missing == grid.values.size())
    return {"", fmt::format("{} has no values in this bucket.", subject)};
  return {grid_plot(grid, look.scale,
                    {.title = bucket_title(bucket),
                     .quantity = fmt::format("Mean {}", measure.label),
                     .runs_upwards = true,
                     .has_trivial_diagonal = is_within}),
          fmt::format("{}, model by model in the list’s order.{}", subject,
                      missing > 0 ? kMissingCaption : "")};
}

Figure group_map(const Look& look, const Measure& measure, const Agreement& bucket) {
  const Grid grid = group_grid(look.result, bucket);
  const bool has_gaps =
      std::ranges::any_of(grid.values, [](double value) { return std::isnan(value); });
  return {
      grid_plot(grid, look.scale,
                {.title = bucket_title(bucket), .quantity = fmt::format("Mean {}", measure.label)}),
      fmt::format("The mean over all pairs with a model in each group. On the diagonal, over "
                  "the pairs within a group.{}",
                  has_gaps ? kMissingCaption : "")};
}

}  // namespace rsa::report
