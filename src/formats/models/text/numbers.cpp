#include "formats/models/text/numbers.hpp"

#include <fast_float/fast_float.h>
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "base/input_error.hpp"

namespace rsa::models {
namespace {

constexpr std::string_view kDigits = "0123456789";

bool is_digit(char c) { return c >= '0' && c <= '9'; }

}  // namespace

std::optional<double> parse_number(std::string_view field, char decimal_mark) {
  constexpr std::string_view kMinusSign = "\u2212";
  const bool typeset_minus = field.starts_with(kMinusSign);
  if (typeset_minus) field.remove_prefix(kMinusSign.size());
  if (field.starts_with('+') && !field.starts_with("+-")) field.remove_prefix(1);
  double number = 0;
  const char* end = field.data() + field.size();
  const fast_float::parse_options options(fast_float::chars_format::general, decimal_mark);
  const auto result = fast_float::from_chars_advanced(field.data(), end, number, options);
  if (result.ec == std::errc::invalid_argument || result.ptr != end) return {};
  return typeset_minus ? -number : number;
}

bool is_whole_number(std::string_view field) {
  if (field.starts_with('-') || field.starts_with('+')) field.remove_prefix(1);
  return !field.empty() && std::all_of(field.begin(), field.end(), is_digit);
}

bool could_be_thousands(std::string_view number) {
  if (number.starts_with('-')) number.remove_prefix(1);
  const std::size_t comma = number.find(',');
  return comma >= 1 && comma <= 3 && number.size() == comma + 4 && number[0] != '0';
}

InputError doubtful_commas(const std::filesystem::path& file, std::string_view line) {
  return input_error(
      file, fmt::format("the commas in {} may mark decimals or thousands", in_quotes(line)),
      "save the numbers with a decimal point and without thousands separators");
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

}  // namespace rsa::models
