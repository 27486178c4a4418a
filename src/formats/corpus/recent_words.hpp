#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <string_view>
#include <vector>

#include "base/word_table.hpp"
#include "io/reader.hpp"

namespace rsa::corpus {

/// Knows the numbers of the short words that it was told of last, each at one visit to the
/// processor's cache. No word is empty, and kSlack bytes follow each.
template <int SlotBits>
class RecentWords {
 public:
  /// Or kNoWord.
  WordId find(std::string_view word) const {
    if (word.size() > kLongest) return kNoWord;
    const Slot key = slot_of(word, kNoWord);
    const Slot& slot = slots_[home_of(key)];
    return slot.front == key.front && slot.back == key.back ? slot.id : kNoWord;
  }

  void remember(std::string_view word, WordId id) {
    if (word.size() > kLongest) return;
    const Slot slot = slot_of(word, id);
    slots_[home_of(slot)] = slot;
  }

 private:
  static constexpr std::size_t kLongest = 11;
  struct Slot {
    std::uint64_t front = 0;  // Eight bytes of the word.
    std::uint32_t back = 0;   // Three more, and its size.
    WordId id = kNoWord;
  };

  static Slot slot_of(std::string_view word, WordId id) {
    const std::size_t front = std::min<std::size_t>(word.size(), 8);
    const std::uint32_t back_mask = (1U << 8 * (word.size() - front)) - 1;
    return {load<std::uint64_t>(word.data()) << (64 - 8 * front),
            (load<std::uint32_t>(word.data() + 8) & back_mask) << 8 |
                static_cast<std::uint32_t>(word.size()),
            id};
  }

  static std::size_t home_of(const Slot& slot) {
    constexpr std::uint64_t kOdd = 0x9E3779B97F4A7C15;
    return ((slot.front ^ (slot.front >> 32)) + slot.back) * kOdd >> (64 - SlotBits);
  }

  std::vector<Slot> slots_ = std::vector<Slot>(std::size_t{1} << SlotBits);
};

}  // namespace rsa::corpus
