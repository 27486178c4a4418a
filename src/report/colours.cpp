#include "report/colours.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace rsa::report {
namespace {

using Ramp = std::array<Rgb, 6>;

constexpr Ramp kRising = {{{253, 252, 232},
                           {196, 231, 190},
                           {106, 192, 188},
                           {38, 141, 187},
                           {27, 83, 154},
                           {14, 32, 88}}};
constexpr Ramp kFalling = {
    {{253, 252, 232}, {253, 212, 158}, {243, 157, 82}, {213, 94, 0}, {158, 56, 3}, {96, 30, 4}}};
constexpr Rgb kMissing = {200, 200, 200};

// `part` is from 0 to 1, but never 1.
Rgb along_ramp(const Ramp& ramp, double part) {
  const double place = part * static_cast<double>(ramp.size() - 1);
  const auto stop = static_cast<std::size_t>(place);
  Rgb colour = {};
  for (std::size_t i = 0; i < colour.size(); ++i) {
    colour.at(i) = static_cast<std::uint8_t>(std::lround(
        std::lerp(ramp.at(stop).at(i), ramp.at(stop + 1).at(i), place - std::floor(place))));
  }
  return colour;
}

}  // namespace

std::string hex(Rgb colour) {
  return fmt::format("#{:02x}{:02x}{:02x}", colour[0], colour[1], colour[2]);
}

ColourScale::ColourScale(Interval range) : range_(range) {
  const double palest = std::clamp(0.0, range.low, range.high);
  const double reach = std::max(range.high - palest, palest - range.low);
  for (int step = 0; step < kLevels; ++step) {
    const double part = (std::lerp(range.low, range.high, (step + 0.5) / kLevels) - palest) / reach;
    palette_.push_back(along_ramp(part < 0 ? kFalling : kRising, std::abs(part)));
  }
  palette_.push_back(kMissing);
}

std::uint8_t ColourScale::level(double value) const {
  if (std::isnan(value)) return kLevels;
  const double place = (value - range_.low) / (range_.high - range_.low) * kLevels;
  return static_cast<std::uint8_t>(std::clamp(place, 0.0, kLevels - 1.0));
}

bool ColourScale::is_dark(double value) const {
  const auto [red, green, blue] = palette_[level(value)];
  return 0.2126 * red + 0.7152 * green + 0.0722 * blue < 135;
}

}  // namespace rsa::report
