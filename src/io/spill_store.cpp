#include "io/spill_store.hpp"

#include <algorithm>

namespace rsa {

SpillStore::Item::Item(SpillStore& store, std::span<const std::byte> bytes) : size_(bytes.size()) {
  if (bytes.empty()) return;
  const std::span text(reinterpret_cast<const char*>(bytes.data()), size_);
  if (store.held_.fetch_add(size_) + size_ <= store.memory_) {
    memory_ = {new char[size_], Release{&store, size_}};
    std::ranges::copy(text, memory_.get());
    return;
  }
  store.held_ -= size_;
  store.spilled_ += size_;
  disk_ = std::make_unique<Scratch>(store.folder_, size_);
  disk_->file().write(disk_->begin(), text);
}

void SpillStore::Item::Release::operator()(const char* bytes) const {
  delete[] bytes;
  store->held_ -= size;
}

void SpillStore::Item::read_bytes(std::size_t offset, std::span<char> out) const {
  if (disk_) return disk_->file().read(disk_->begin() + offset, out);
  std::copy_n(memory_.get() + offset, out.size(), out.data());
}

}  // namespace rsa
