#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <span>
#include <utility>
#include <vector>

#include "io/file.hpp"

namespace rsa {

/// Keeps arrays in memory while they fit, and the rest in an unnamed file. Many threads may use it
/// at once. Failures throw RunError.
class SpillStore {
 public:
  /// An array that is kept. It gives its room back when it ends, and may not outlive the store.
  class Item {
   public:
    Item() = default;
    Item(SpillStore& store, std::span<const std::byte> bytes);

    /// In bytes.
    std::size_t size() const { return size_; }

    /// Sets `out` to `count` values from the `first` on.
    template <class T>
    void read(std::size_t first, std::size_t count, std::vector<T>& out) const {
      out.resize(count);
      read_bytes(first * sizeof(T), {reinterpret_cast<char*>(out.data()), count * sizeof(T)});
    }
    template <class T>
    void read(std::vector<T>& out) const {
      read(0, size_ / sizeof(T), out);
    }

   private:
    struct Release {
      SpillStore* store;
      std::size_t size;
      void operator()(const char* bytes) const;
    };

    void read_bytes(std::size_t offset, std::span<char> out) const;

    std::size_t size_ = 0;
    std::unique_ptr<char[], Release> memory_;
    std::unique_ptr<Scratch> disk_;
  };

  /// `folder` is as for Scratch.
  SpillStore(std::size_t memory, std::filesystem::path folder)
      : memory_(memory), folder_(std::move(folder)) {}

  template <class Values>
  Item keep(const Values& values) {
    return {*this, std::as_bytes(std::span(values))};
  }

  /// All the bytes that ever went to disk.
  std::uint64_t spilled() const { return spilled_; }

 private:
  std::size_t memory_;
  std::filesystem::path folder_;
  std::atomic<std::size_t> held_ = 0;
  std::atomic<std::uint64_t> spilled_ = 0;
};

}  // namespace rsa
