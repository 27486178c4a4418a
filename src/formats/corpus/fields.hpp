#pragma once

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <string_view>

#include "formats/corpus/syntax.hpp"

namespace rsa::corpus {

/// Splits a line at its tabs, which are read off a mask: a search for each would wait for the last.
class TabbedFields {
 public:
  /// kSlack bytes follow the line.
  explicit TabbedFields(std::string_view line) : line_(line), tabs_(tab_bits(line.data())) {}

  /// False once the last field is taken.
  bool has_more() const { return begin_ <= line_.size(); }

  /// As it is written. Empty past the line's end.
  std::string_view take() {
    while (tabs_ == 0 && base_ + 64 < line_.size()) tabs_ = tab_bits(line_.data() + (base_ += 64));
    const std::size_t end = std::min<std::size_t>(base_ + std::countr_zero(tabs_), line_.size());
    const std::size_t begin = std::min(begin_, end);
    tabs_ &= tabs_ - 1;
    begin_ = end + 1;
    return {line_.data() + begin, end - begin};
  }

 private:
  static std::uint64_t tab_bits(const char* bytes) {
    constexpr std::uint64_t kEach = 0x0101010101010101;
    std::uint64_t bits = 0;
    for (std::size_t at = 0; at < 64; at += 8) {
      const std::uint64_t eight = load<std::uint64_t>(bytes + at) ^ '\t' * kEach;
      const std::uint64_t is_zero = ~(((eight & 0x7F * kEach) + 0x7F * kEach) | eight);
      bits |= ((is_zero >> 7 & kEach) * 0x0102040810204080 >> 56) << at;
    }
    return bits;
  }

  std::string_view line_;
  std::uint64_t tabs_;
  std::size_t base_ = 0;  // Of that mask.
  std::size_t begin_ = 0;
};

}  // namespace rsa::corpus
