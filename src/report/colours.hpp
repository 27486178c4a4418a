#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "report/analysis/inference.hpp"

namespace rsa::report {

/// For groups and lines. Okabe and Ito's come first, and all are dark enough for text.
inline constexpr std::array<std::string_view, 10> kSeriesColours = {
    "#0072b2", "#d55e00", "#009e73", "#cc79a7", "#b98000",
    "#332288", "#3a9fd6", "#882255", "#77852a", "#7a4b25"};

constexpr std::string_view series_colour(std::size_t series) {
  return kSeriesColours.at(series % kSeriesColours.size());
}

using Rgb = std::array<std::uint8_t, 3>;

/// As in "#0072b2".
std::string hex(Rgb colour);

/// From pale to dark blue, and below zero to orange. It darkens steadily, so it prints in grey too.
class ColourScale {
 public:
  static constexpr std::uint8_t kLevels = 100;

  /// `range.low` is less than `range.high`. Values outside take the colour of its end.
  explicit ColourScale(Interval range);

  Interval range() const { return range_; }
  /// The colour of each level from the lowest, and then the grey of NaN.
  const std::vector<Rgb>& palette() const { return palette_; }
  std::uint8_t level(double value) const;
  std::string colour(double value) const { return hex(palette_[level(value)]); }
  /// Whether text on that value's colour had better be white.
  bool is_dark(double value) const;

 private:
  Interval range_;
  std::vector<Rgb> palette_;
};

}  // namespace rsa::report
