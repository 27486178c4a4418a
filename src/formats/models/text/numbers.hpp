#pragma once

#include <cstddef>
#include <filesystem>
#include <optional>
#include <span>
#include <string_view>

#include "rsa/error.hpp"

namespace rsa::models {

/// The number that all of `field` spells, which may be NaN or infinite.
std::optional<double> parse_number(std::string_view field, char decimal_mark);

/// True for digits alone, after an optional sign.
bool is_whole_number(std::string_view field);

/// True for a number such as 1,234, whose comma may mark decimals or thousands.
bool could_be_thousands(std::string_view number);

/// For a file that has no other numbers with a comma. `line` holds one.
InputError doubtful_commas(const std::filesystem::path& file, std::string_view line);

/// The number of digits after the decimal mark.
std::size_t decimal_places(std::string_view number, char decimal_mark);

/// True for a number with more than 9 significant digits that no float32 would be printed as.
bool has_float64_digits(std::string_view field, char decimal_mark);

/// True unless float32 would overflow on the vector, or lose its digits in the subnormal range.
bool fits_float32(std::span<const double> vector);

}  // namespace rsa::models
