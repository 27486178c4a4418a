#include "report/heat_map.hpp"

#include <algorithm>
#include <cmath>
#include <vector>

#include "report/axis.hpp"
#include "report/png.hpp"

namespace rsa::report {
namespace {

// As shapes, more would weigh down a page or a PDF.
constexpr std::size_t kMostShapes = 2500;

void draw_as_image(Svg& svg, std::span<const double> values, std::size_t columns, Point cell,
                   const ColourScale& scale) {
  // Several pixels a cell keep its edges sharp in the viewers that smooth every image.
  const auto pixels_in = [](double length) {
    return static_cast<std::size_t>(std::clamp(length, 1.0, 8.0));
  };
  const std::size_t rows = values.size() / columns;
  const std::size_t across = pixels_in(cell.x);
  const std::size_t down = pixels_in(cell.y);
  std::vector<std::uint8_t> pixels;
  for (std::size_t line = 0; line < rows * down; ++line) {
    for (const double value : values.subspan(line / down * columns, columns))
      pixels.insert(pixels.end(), across, scale.level(value));
  }
  svg.image({0, 0, cell.x * static_cast<double>(columns), cell.y * static_cast<double>(rows)},
            png_url(pixels, columns * across, scale.palette()));
}

}  // namespace

std::string cell_text(double value) {
  std::string text = decimal(value, 2);
  if (const auto zero = text.find("0."); zero != std::string::npos) text.erase(zero, 1);
  return text;
}

void draw_cells(Svg& svg, std::span<const double> values, std::size_t columns, Point cell,
                const ColourScale& scale) {
  const auto box_of = [&](std::size_t i) {
    const std::size_t row = i / columns;
    const Point corner = {cell.x * static_cast<double>(i % columns),
                          cell.y * static_cast<double>(row)};
    return Box{corner.x, corner.y, corner.x + cell.x, corner.y + cell.y};
  };
  const Box last = box_of(values.size() - 1);
  if (values.size() > kMostShapes) {
    draw_as_image(svg, values, columns, cell, scale);
  } else {
    std::vector<std::vector<Box>> by_level(scale.palette().size());
    for (std::size_t i = 0; i < values.size(); ++i)
      by_level[scale.level(values[i])].push_back(box_of(i));
    for (std::size_t level = 0; level < by_level.size(); ++level)
      svg.boxes(by_level[level], {hex(scale.palette()[level])});
    for (std::size_t i = 0; i < values.size(); ++i) {
      if (std::isnan(values[i]) && std::min(cell.x, cell.y) >= kNamePitch)
        svg.text(box_of(i).centre(), "×", {Anchor::middle, kNamePitch, kGrey});
    }
  }
  svg.frame({0, 0, last.right, last.bottom}, {kGrey, 0.6});
}

void draw_colour_bar(Svg& svg, const ColourScale& scale, Point corner, double height,
                     std::string_view title) {
  constexpr double kWidth = 12;
  const Box bar = {corner.x, corner.y, corner.x + kWidth, corner.y + height};
  std::vector<std::uint8_t> pixels;
  for (std::uint8_t level = ColourScale::kLevels; level-- > 0;) pixels.push_back(level);
  svg.image(bar, png_url(pixels, 1, scale.palette()));
  svg.frame(bar, {kGrey, 0.6});
  const Interval range = scale.range();
  const Axis axis = stepped_axis(range, -height, round_step(range.high - range.low, height / 20));
  double widest = 0;
  for (const auto& [value, label] : axis.ticks) {
    const double y = bar.bottom + axis(value);
    svg.line({bar.right, y}, {bar.right + 3, y}, {kGrey});
    svg.text({bar.right + 6, y}, label, {.size = 10});
    widest = std::max(widest, text_width(label, 10));
  }
  svg.text({bar.right + widest + 18, bar.centre().y}, title, {Anchor::middle, 11, kInk, 90});
}

}  // namespace rsa::report
