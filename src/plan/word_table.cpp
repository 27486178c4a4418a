#include "plan/word_table.hpp"

#include <bit>
#include <functional>
#include <utility>

namespace rsa {
namespace {

std::uint32_t hash_of(std::string_view word) {
  return static_cast<std::uint32_t>(std::hash<std::string_view>{}(word));
}

}  // namespace

WordTable::WordTable(std::size_t expected) : slots_(std::bit_ceil(2 * expected + 2)) {
  starts_.reserve(expected + 1);
}

WordId WordTable::find(std::string_view word) const {
  return slots_[slot_for(word, hash_of(word))].id;
}

WordId WordTable::add(std::string_view word) {
  if (2 * size() >= slots_.size()) grow();
  const std::uint32_t hash = hash_of(word);
  Slot& slot = slots_[slot_for(word, hash)];
  if (slot.id == kNoWord) {
    slot = {hash, static_cast<WordId>(size())};
    text_ += word;
    starts_.push_back(text_.size());
  }
  return slot.id;
}

// The slot that holds the word, or else the empty one where it belongs.
std::size_t WordTable::slot_for(std::string_view word, std::uint32_t hash) const {
  const std::size_t mask = slots_.size() - 1;
  for (std::size_t i = hash & mask;; i = (i + 1) & mask) {
    const Slot& slot = slots_[i];
    if (slot.id == kNoWord || (slot.hash == hash && (*this)[slot.id] == word)) return i;
  }
}

void WordTable::grow() {
  for (const Slot& slot : std::exchange(slots_, std::vector<Slot>(2 * slots_.size()))) {
    if (slot.id != kNoWord) slots_[slot_for((*this)[slot.id], slot.hash)] = slot;
  }
}

}  // namespace rsa
