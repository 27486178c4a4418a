#pragma once

// The parts of figures that show a matrix. Its top left corner is the origin.

#include <cstddef>
#include <span>
#include <string>
#include <string_view>

#include "report/colours.hpp"
#include "report/svg.hpp"

namespace rsa::report {

/// Two decimals, and no zero before them.
std::string cell_text(double value);

/// Cells of the size `cell`, row by row. Many become one image. NaN is grey, and crossed out where
/// there is room.
void draw_cells(Svg& svg, std::span<const double> values, std::size_t columns, Point cell,
                const ColourScale& scale);

/// Upright, and `height` long from its top left `corner`.
void draw_colour_bar(Svg& svg, const ColourScale& scale, Point corner, double height,
                     std::string_view title);

}  // namespace rsa::report
