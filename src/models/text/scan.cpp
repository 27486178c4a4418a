#include "models/text/scan.hpp"

#include <cstdint>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "models/text/scan.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace rsa::models::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

using Tag = hn::ScalableTag<std::int8_t>;
using Bytes = hn::Vec<Tag>;
using Mask = hn::Mask<Tag>;

HWY_INLINE Bytes all(char c) { return hn::Set(Tag(), static_cast<std::int8_t>(c)); }

HWY_INLINE Bytes at(const char* text) {
  return hn::LoadU(Tag(), reinterpret_cast<const std::int8_t*>(text));
}

HWY_INLINE Mask is(Bytes bytes, char c) { return hn::Eq(bytes, all(c)); }

HWY_INLINE Mask is_digit_from(Bytes bytes, char lowest) {
  return hn::And(hn::Gt(bytes, all(static_cast<char>(lowest - 1))), hn::Lt(bytes, all('9' + 1)));
}

// Where the digits from `text` on spell 30 or more, or are at least three.
HWY_INLINE Mask is_large(const char* text) {
  const Mask two_digits = hn::And(is_digit_from(at(text), '0'), is_digit_from(at(text + 1), '0'));
  return hn::And(two_digits,
                 hn::Or(is_digit_from(at(text), '3'), is_digit_from(at(text + 2), '0')));
}

NumberScan scan(const char* text, char separator, char decimal_mark) {
  const Tag tag;
  for (std::size_t fields = 0;; text += hn::Lanes(tag)) {
    const Bytes here = at(text);
    const Bytes next = at(text + 1);
    const Mask gap = hn::Or(hn::Or(is(here, ' '), is(here, '\t')), is(here, separator));
    const Mask sign = hn::Or(is(here, '-'), is(here, '+'));
    const Mask plain = hn::Or(hn::Or(is_digit_from(here, '0'), is(here, decimal_mark)), sign);
    // A line's end counts as a gap here. So does a byte above 127, but that is a stop.
    const Mask field_end = hn::AndNot(gap, hn::Or(hn::Lt(next, all(' ' + 1)), is(next, separator)));

    Mask stop = hn::Not(hn::Or(plain, gap));
    if (!hn::AllFalse(tag, stop)) {
      const Mask has_sign = hn::Or(is(next, '-'), is(next, '+'));
      const Mask large = hn::Or(is_large(text + 1), hn::And(has_sign, is_large(text + 2)));
      stop = hn::AndNot(hn::AndNot(large, hn::Or(is(here, 'e'), is(here, 'E'))), stop);
      if (const auto first = hn::FindFirstTrue(tag, stop); first >= 0) {
        const Mask before = hn::FirstN(tag, static_cast<std::size_t>(first));
        return {text + first, fields + hn::CountTrue(tag, hn::And(field_end, before))};
      }
    }
    fields += hn::CountTrue(tag, field_end);
  }
}

}  // namespace rsa::models::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace rsa::models {

HWY_EXPORT(scan);

NumberScan scan_numbers(const char* text, char separator, char decimal_mark) {
  return HWY_DYNAMIC_DISPATCH(scan)(text, separator, decimal_mark);
}

}  // namespace rsa::models
#endif
