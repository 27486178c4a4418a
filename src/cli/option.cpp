#include "cli/option.hpp"

#include <fmt/format.h>

#include <charconv>
#include <cmath>
#include <string_view>

#include "base/input_error.hpp"
#include "base/utf8.hpp"
#include "io/numbers.hpp"

// CLI11's own conversions would change what commands mean: they read 010 as 8, wrap -1 around, and
// refuse the size 1.5G.

namespace rsa::cli {
namespace {

std::uint64_t parse_whole(const std::string& text) {
  if (const auto number = whole_number(text)) return *number;
  throw input_error(fmt::format("{} is not a whole number from 0 to 2^64 - 1", in_quotes(text)),
                    "write digits alone, such as 1000");
}

bool parse_flag(const std::string& text) {
  if (text == "true" || text == "false") return text == "true";
  throw input_error(fmt::format("{} is neither true nor false", in_quotes(text)), "");
}

// An empty value is most often a shell variable that was never set.
std::string not_empty(const std::string& text) {
  if (text.empty()) throw input_error("its value is empty", "");
  return text;
}

Range parse_range(const std::string& text) {
  const std::size_t mark = text.find_first_of(":-");
  const auto low = whole_number(text.substr(0, mark));
  const auto high = mark == std::string::npos ? std::nullopt : whole_number(text.substr(mark + 1));
  if (low && high) return {*low, *high};
  throw input_error(fmt::format("{} is not a range", in_quotes(text)),
                    "write two whole numbers with a colon between, such as 10:50");
}

std::size_t parse_bytes(const std::string& text) {
  double number = 0;
  const char* const end = text.data() + text.size();
  std::string unit = lowercase({std::from_chars(text.data(), end, number).ptr, end});
  std::erase(unit, ' ');
  double bytes = number;
  for (const std::string prefix : {"k", "m", "g", "t"}) {
    bytes *= 1024;
    const bool named = unit == prefix || unit == prefix + "b" || unit == prefix + "ib";
    if (named && bytes >= 1 && bytes < std::ldexp(1, 63)) return static_cast<std::size_t>(bytes);
  }
  // A bare number would be bytes to some tools and megabytes to others.
  throw input_error(fmt::format("{} is not a size", in_quotes(text)),
                    "write a number above 0 and K, M, G or T, such as 400M or 8G");
}

template <typename Target, typename Parse>
Binding one(Target& target, Parse* parse, const std::string& initial = {}) {
  return {.set = [&target, parse](const std::string& text) { target = parse(text); },
          .initial = initial};
}

template <typename Item>
Binding many(std::vector<Item>& target) {
  return {.set = [&target](const std::string& text) { target.emplace_back(not_empty(text)); },
          .count = Binding::Count::many};
}

Binding as_path(Binding binding) {
  binding.in_folder = [](const std::filesystem::path& folder, std::string_view value) {
    return (folder / value).string();
  };
  return binding;
}

}  // namespace

Binding into(bool& target) { return {one(target, parse_flag).set, Binding::Count::flag}; }

Binding into(std::uint64_t& target) { return one(target, parse_whole, std::to_string(target)); }

Binding into(std::optional<std::size_t>& target) {
  return one(target, parse_whole, target ? std::to_string(*target) : "");
}

Binding into(std::string& target) { return one(target, not_empty, target); }

Binding into(std::vector<std::string>& target) { return many(target); }

Binding into(std::filesystem::path& target) { return as_path(one(target, not_empty, target)); }

Binding into(std::vector<std::filesystem::path>& target) { return as_path(many(target)); }

Binding into(std::filesystem::path& first, std::vector<std::filesystem::path>& rest) {
  Binding binding = into(rest);
  binding.replaces = true;
  binding.set = [&first, &rest](const std::string& text) {
    (first.empty() ? first : rest.emplace_back()) = not_empty(text);
  };
  return binding;
}

Binding lists_into(std::vector<std::string>& target) { return {.set = many(target).set}; }

Binding into(Range& target) {
  return one(target, parse_range, fmt::format("{}:{}", target.low, target.high));
}

Binding bytes_into(std::optional<std::size_t>& target) { return one(target, parse_bytes); }

}  // namespace rsa::cli
