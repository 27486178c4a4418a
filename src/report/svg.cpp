#include "report/svg.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>

#include "base/utf8.hpp"
#include "report/markup.hpp"

namespace rsa::report {
namespace {

// In ems, for the character that starts with this byte of UTF-8.
double advance(char byte) {
  const auto code = static_cast<unsigned char>(byte);
  if (code >= 0xF0) return 1.3;   // Emoji.
  if (code > 0xE0) return 1;      // Chinese, Japanese and Korean.
  if (code >= 0xC0) return 0.68;  // Accented Latin, Greek, Cyrillic, Arabic, Indic, Thai.
  if (code >= 0x80) return 0;
  const auto is_among = [&](std::string_view some) { return some.find(byte) != some.npos; };
  if (is_among(" !'(),-./:;I[\\]fijlrt|")) return 0.32;
  if (is_among("%@MWm")) return 0.95;
  return byte == 'w' || (byte >= 'A' && byte <= 'Z') ? 0.75 : 0.57;
}

std::string attributes_of(Fill fill) {
  std::string text = fmt::format(R"(fill="{}")", fill.colour);
  if (fill.opacity < 1) text += fmt::format(R"( fill-opacity="{}")", fill.opacity);
  if (!fill.outline.empty())
    text += fmt::format(R"( stroke="{}" stroke-width="0.4")", fill.outline);
  return text;
}

}  // namespace

Box Box::around(Point centre, double half_width, double half_height) {
  return {centre.x - half_width, centre.y - half_height, centre.x + half_width,
          centre.y + half_height};
}

bool Box::overlaps(const Box& other) const {
  return left < other.right && other.left < right && top < other.bottom && other.top < bottom;
}

double text_width(std::string_view text, double size) {
  double ems = 0;
  for (const char byte : printable(text)) ems += advance(byte);
  return ems * size;
}

std::string decimal(double value, int decimals) {
  const std::string digits = fmt::format("{:.{}f}", std::abs(value), decimals);
  const bool is_zero = digits.find_first_not_of("0.") == std::string::npos;
  return value < 0 && !is_zero ? "−" + digits : digits;
}

void Svg::line(Point from, Point to, Stroke stroke) { path(std::array{from, to}, stroke); }

void Svg::path(std::span<const Point> points, Stroke stroke, std::string_view fill) {
  std::string list;
  for (const Point& point : points) {
    list += fmt::format("{}{:.1f},{:.1f}", list.empty() ? "" : " ", point.x, point.y);
    include(Box::around(point, 0, 0));
  }
  body_ += fmt::format("<polyline points=\"{}\" fill=\"{}\" stroke=\"{}\" stroke-width=\"{}\"/>\n",
                       list, fill, stroke.colour, stroke.width);
}

void Svg::frame(const Box& box, Stroke stroke) {
  const auto [left, top, right, bottom] = box;
  path(std::to_array<Point>(
           {{left, top}, {right, top}, {right, bottom}, {left, bottom}, {left, top}}),
       stroke);
}

void Svg::boxes(std::span<const Box> all, Fill fill) {
  if (all.empty()) return;
  body_ += "<path d=\"";
  for (const Box& box : all) {
    body_ += fmt::format("M{0:.1f} {1:.1f}H{2:.1f}V{3:.1f}H{0:.1f}z", box.left, box.top, box.right,
                         box.bottom);
    include(box);
  }
  // Smoothed edges would leave pale seams between neighbours.
  body_ += fmt::format("\" {} shape-rendering=\"crispEdges\"/>\n", attributes_of(fill));
}

void Svg::image(const Box& box, std::string_view url) {
  include(box);
  // Drawing programs know only the older xlink:href and optimizeSpeed.
  body_ += fmt::format(
      R"(<image x="{:.1f}" y="{:.1f}" width="{:.1f}" height="{:.1f}" preserveAspectRatio="none" )"
      R"(image-rendering="optimizeSpeed" xmlns:xlink="http://www.w3.org/1999/xlink" )"
      "xlink:href=\"{}\"/>\n",
      box.left, box.top, box.right - box.left, box.bottom - box.top, url);
}

void Svg::dot(Point centre, double radius, Fill fill, std::string_view tooltip) {
  include(Box::around(centre, radius, radius));
  body_ += fmt::format(R"(<circle cx="{:.1f}" cy="{:.1f}" r="{:.2f}" {})", centre.x, centre.y,
                       radius, attributes_of(fill));
  body_ += tooltip.empty() ? "/>\n" : ">" + element("title", tooltip) + "</circle>\n";
}

void Svg::text(Point at, std::string_view words, TextStyle style) {
  if (words.empty()) return;
  constexpr double kWiderFonts = 1.08;
  const auto anchor = static_cast<std::size_t>(style.anchor);
  const double width = text_width(words, style.size) * kWiderFonts;
  const double start = -width * static_cast<double>(anchor) / 2;
  const double angle = style.degrees * std::numbers::pi / 180;
  for (const double along : {start, start + width}) {
    include(Box::around({at.x + along * std::cos(angle), at.y - along * std::sin(angle)},
                        style.size / 2, style.size / 2));
  }
  // Drawing programs ignore dominant-baseline, so the baseline is moved here.
  body_ += fmt::format(R"(<text x="{:.1f}" y="{:.1f}" font-size="{}" fill="{}")", at.x,
                       at.y + 0.35 * style.size, style.size, style.colour);
  if (style.anchor != Anchor::start) {
    body_ += fmt::format(R"( text-anchor="{}")", style.anchor == Anchor::end ? "end" : "middle");
  }
  if (style.degrees != 0) {
    body_ += fmt::format(" transform=\"rotate({} {:.1f} {:.1f})\"", -style.degrees, at.x, at.y);
  }
  body_ += ">" + escaped(words) + "</text>\n";
}

void Svg::place(const Svg& part, Point at) {
  const auto [left, top, right, bottom] = part.bounds_;
  include({at.x + left, at.y + top, at.x + right, at.y + bottom});
  body_ +=
      fmt::format("<g transform=\"translate({:.1f} {:.1f})\">\n{}</g>\n", at.x, at.y, part.body_);
}

void Svg::heading(double x, std::string_view words) {
  text({x, bounds_.top - 12}, words, {Anchor::middle});
}

std::string Svg::finish(std::string_view title) const {
  constexpr double kMargin = 4;
  return fmt::format(
      "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{2}\" height=\"{3}\" "
      "viewBox=\"{0} {1} {2} {3}\" role=\"img\" "
      "font-family=\"Arial, Helvetica, 'Liberation Sans', sans-serif\">\n{4}\n"
      "<rect x=\"{0}\" y=\"{1}\" width=\"{2}\" height=\"{3}\" fill=\"#ffffff\"/>\n{5}</svg>\n",
      std::floor(bounds_.left - kMargin), std::floor(bounds_.top - kMargin),
      std::ceil(bounds_.right - bounds_.left + 2 * kMargin),
      std::ceil(bounds_.bottom - bounds_.top + 2 * kMargin), element("title", title), body_);
}

void Svg::include(const Box& box) {
  bounds_ = {std::min(bounds_.left, box.left), std::min(bounds_.top, box.top),
             std::max(bounds_.right, box.right), std::max(bounds_.bottom, box.bottom)};
}

}  // namespace rsa::report
