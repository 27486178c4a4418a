#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "report/axis.hpp"

namespace rsa::report {

struct BoxRow {
  std::string name;
  std::vector<double> values;  ///< None is NaN.
};

struct BoxStyle {
  double row_height = 32;
  bool dotted = false;  ///< Each value gets a dot.
  bool named = true;
};

inline constexpr const char* kBoxMarksCaption = "The bar is the median and the diamond the mean.";

/// Box plots that lie one above another, over the axis `x`. Whiskers span all values.
void draw_box_rows(Svg& svg, std::span<const BoxRow> rows, const Axis& x, std::string_view title,
                   BoxStyle style);

}  // namespace rsa::report
