#include "models/text/numbers.hpp"

#include <fast_float/fast_float.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>
#include <limits>

#include "models/io/reader.hpp"

namespace rsa::models {
namespace {

constexpr std::string_view kDigits = "0123456789";

bool is_digit(char c) { return c >= '0' && c <= '9'; }

// Returns the number's end, or null if none starts at `begin`.
const char* parse_any(const char* begin, const char* end, char decimal_mark, double& number) {
  if (end - begin > 1 && begin[0] == '+' && begin[1] != '-') ++begin;
  const fast_float::parse_options options(fast_float::chars_format::general, decimal_mark);
  const auto result = fast_float::from_chars_advanced(begin, end, number, options);
  return result.ec == std::errc::invalid_argument ? nullptr : result.ptr;
}

// Up to eight leading digits, taken at once from one machine word.
struct DigitBlock {
  unsigned count;
  std::uint64_t value;  // as if filled up with zeros to eight digits

  explicit DigitBlock(const char* text) {
    std::uint64_t digits = load<std::uint64_t>(text) ^ 0x3030303030303030;
    const std::uint64_t others = ((digits + 0x7676767676767676) | digits) & 0x8080808080808080;
    count = static_cast<unsigned>(std::countr_zero(others)) / 8;
    digits &= ((others & -others) >> 7) - 1;
    digits = (digits * 10 + (digits >> 8)) & 0x00FF00FF00FF00FF;
    digits = (digits * 100 + (digits >> 16)) & 0x0000FFFF0000FFFF;
    value = (digits * 10000 + (digits >> 32)) & 0xFFFFFFFF;
  }
};

// Takes the commonest forms, with up to 15 digits and no exponent; returns null for any other. Both
// the scaled digits and the power of ten are exact doubles, so their quotient is correctly rounded.
inline const char* parse_short(const char* text, char decimal_mark, double& number) {
  const bool negative = *text == '-';
  text += negative ? 1 : 0;
  if (!is_digit(*text)) return nullptr;
  auto whole = static_cast<std::uint64_t>(*text - '0');
  while (is_digit(*++text)) {
    whole = 10 * whole + static_cast<std::uint64_t>(*text - '0');
    if (whole >= 10'000'000) return nullptr;
  }
  std::uint64_t digits = whole * 100'000'000;
  double scale = 1e8;
  if (*text == decimal_mark) {
    const DigitBlock first(++text);
    digits += first.value;
    text += first.count;
    if (is_digit(*text)) {
      const DigitBlock second(text);
      if (whole >= 10 || second.count > 6) return nullptr;
      digits = digits * 1'000'000 + second.value / 100;
      scale = 1e14;
      text += second.count;
    }
  }
  if (*text == 'e' || *text == 'E') return nullptr;
  const double magnitude = static_cast<double>(static_cast<std::int64_t>(digits)) / scale;
  // Signs are random, so a branch here would be mispredicted half of the time.
  number = std::bit_cast<double>(std::bit_cast<std::uint64_t>(magnitude) |
                                 static_cast<std::uint64_t>(negative) << 63);
  return text;
}

template <class T>
bool parse_row(std::string_view text, char separator, char decimal_mark, std::span<T> out) {
  const char* next = text.data();
  for (std::size_t i = 0; i < out.size(); ++i) {
    if (i > 0 && *next++ != separator) return false;
    while (*next == ' ') ++next;
    double number = 0;
    const char* end = parse_short(next, decimal_mark, number);
    if (end == nullptr) {
      end = parse_any(next, text.data() + text.size(), decimal_mark, number);
      const double size = std::abs(number);
      if (end == nullptr || !(size <= std::numeric_limits<T>::max())) return false;
      if (size != 0 && size < std::numeric_limits<T>::min()) return false;
    }
    out[i] = static_cast<T>(number);
    next = end;
  }
  while (*next == ' ' || *next == '\r' || *next == separator) ++next;
  return *next == '\n';
}

}  // namespace

std::optional<double> parse_number(std::string_view field, char decimal_mark) {
  constexpr std::string_view kMinusSign = "\u2212";
  const bool typeset_minus = field.starts_with(kMinusSign);
  if (typeset_minus) field.remove_prefix(kMinusSign.size());
  double number = 0;
  const char* end = field.data() + field.size();
  if (field.empty() || parse_any(field.data(), end, decimal_mark, number) != end) return {};
  return typeset_minus ? -number : number;
}

bool is_whole_number(std::string_view field) {
  if (field.starts_with('-') || field.starts_with('+')) field.remove_prefix(1);
  return !field.empty() && std::all_of(field.begin(), field.end(), is_digit);
}

std::size_t decimal_places(std::string_view number, char decimal_mark) {
  const std::size_t mark = number.find(decimal_mark);
  if (mark == std::string_view::npos) return 0;
  return std::min(number.find_first_not_of(kDigits, mark + 1), number.size()) - mark - 1;
}

bool has_float64_digits(std::string_view field, char decimal_mark) {
  constexpr int kFloat32Digits = std::numeric_limits<float>::max_digits10;
  if (field.size() <= kFloat32Digits) return false;
  std::string_view mantissa = field.substr(0, field.find_first_of("eE"));
  mantissa.remove_prefix(std::min(mantissa.find_first_of(kDigits.substr(1)), mantissa.size()));
  mantissa = mantissa.substr(0, mantissa.find_last_of(kDigits.substr(1)) + 1);
  const auto digits = static_cast<int>(std::count_if(mantissa.begin(), mantissa.end(), is_digit));
  const double size = std::abs(parse_number(field, decimal_mark).value_or(0));
  if (digits <= kFloat32Digits || !std::isfinite(size)) return false;
  if (size > std::numeric_limits<float>::max()) return true;
  // Printing moves a number by at most half a unit of its last digit.
  return std::abs(static_cast<float>(size) - size) > size * 5 * std::pow(10.0, -digits);
}

bool fits_float32(std::span<const double> vector) {
  // Below this, a number that matters beside the largest would be subnormal.
  constexpr double kSmallest = double{std::numeric_limits<float>::min()} * (1 << 24);
  double largest = 0;
  for (const double number : vector) largest = std::max(largest, std::abs(number));
  // The largest float32 is printed as a decimal slightly above itself.
  return largest == 0 || (largest >= kSmallest && largest < 0x1.ffffffp127);
}

bool parse_plain_numbers(std::string_view text, char separator, char decimal_mark,
                         std::span<float> out) {
  return parse_row(text, separator, decimal_mark, out);
}

bool parse_plain_numbers(std::string_view text, char separator, char decimal_mark,
                         std::span<double> out) {
  return parse_row(text, separator, decimal_mark, out);
}

}  // namespace rsa::models
