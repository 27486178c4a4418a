#pragma once

#include <span>
#include <string>
#include <string_view>

namespace rsa::report {

// Okabe and Ito's blue and vermilion, which stay apart under every common colour blindness.
inline constexpr std::string_view kBlue = "#0072b2";
inline constexpr std::string_view kVermilion = "#d55e00";
inline constexpr std::string_view kInk = "#222222";
inline constexpr std::string_view kGrey = "#707070";
inline constexpr std::string_view kFaint = "#e3e3e3";

inline constexpr double kFontSize = 12;

/// In pixels, with y downwards.
struct Point {
  double x = 0;
  double y = 0;
};

struct Box {
  double left = 0;
  double top = 0;
  double right = 0;
  double bottom = 0;

  static Box around(Point centre, double half_width, double half_height);
  bool overlaps(const Box& other) const;
  Point centre() const { return {(left + right) / 2, (top + bottom) / 2}; }
};

struct Stroke {
  std::string_view colour = kInk;
  double width = 1;
};

struct Fill {
  std::string_view colour = kBlue;
  double opacity = 1;
  std::string_view outline = {};  ///< Of a dot, if it is to have one.
};

enum class Anchor { start, middle, end };

struct TextStyle {
  Anchor anchor = Anchor::start;
  double size = kFontSize;
  std::string_view colour = kInk;
  double degrees = 0;  ///< Anticlockwise.
};

/// An estimate for Arial and its like, which errs on the wide side.
double text_width(std::string_view text, double size = kFontSize);

/// `value` with that many decimals and a true minus sign.
std::string decimal(double value, int decimals);

/// A drawing that grows to hold whatever is drawn, at any coordinates. It uses no style sheet and
/// no ids, so that it looks the same inside a page and in a drawing program.
class Svg {
 public:
  void line(Point from, Point to, Stroke stroke = {});
  void path(std::span<const Point> points, Stroke stroke = {}, std::string_view fill = "none");
  void frame(const Box& box, Stroke stroke = {});
  void boxes(std::span<const Box> all, Fill fill);
  /// Stretches the picture at `url` over `box`.
  void image(const Box& box, std::string_view url);
  void dot(Point centre, double radius, Fill fill = {}, std::string_view tooltip = {});
  /// `at` is halfway up the letters.
  void text(Point at, std::string_view words, TextStyle style = {});
  /// Draws `part` with its origin at `at`.
  void place(const Svg& part, Point at);
  /// Centred on `x`, above all that is drawn so far.
  void heading(double x, std::string_view words);

  /// One <svg> element, which is also a whole file.
  std::string finish(std::string_view title) const;

 private:
  void include(const Box& box);

  std::string body_;
  Box bounds_;
};

}  // namespace rsa::report
