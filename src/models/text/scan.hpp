#pragma once

#include <cstddef>

namespace rsa::models {

struct NumberScan {
  const char* stop;
  /// Counted up to `stop`, and right only if that is a line's end.
  std::size_t fields;
};

/// Passes over digits, signs, exponents, decimal marks, blanks and separators, with SIMD and
/// without parsing them. It also stops at an exponent of 30 or more, which float32 may not hold.
/// `text` lies in a sealed ParseBuffer.
NumberScan scan_numbers(const char* text, char separator, char decimal_mark);

}  // namespace rsa::models
