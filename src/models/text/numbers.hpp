#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string_view>

namespace rsa::models {

/// The number that all of `field` spells, which may be NaN or infinite.
std::optional<double> parse_number(std::string_view field, char decimal_mark);

/// True for digits alone, after an optional sign.
bool is_whole_number(std::string_view field);

/// The number of digits after the decimal mark.
std::size_t decimal_places(std::string_view number, char decimal_mark);

/// True for a number with more than 9 significant digits that no float32 would be printed as.
bool has_float64_digits(std::string_view field, char decimal_mark);

/// True unless float32 would overflow on the vector, or lose its digits in the subnormal range.
bool fits_float32(std::span<const double> vector);

/// Parses the numbers from `text` to its line's end, which lies in a sealed ParseBuffer. Each is
/// rounded to double first, as NumPy does. Returns false unless they are plain (no quotes, one
/// separator between them) and fill `out` exactly.
bool parse_plain_numbers(std::string_view text, char separator, char decimal_mark,
                         std::span<float> out);
bool parse_plain_numbers(std::string_view text, char separator, char decimal_mark,
                         std::span<double> out);

}  // namespace rsa::models
