#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>

namespace rsa {

/// An open file. Every call throws std::system_error if it fails.
class Descriptor {
 public:
  /// `flags` are those of open(2).
  Descriptor(const std::filesystem::path& path, int flags);
  Descriptor(const Descriptor&) = delete;
  Descriptor& operator=(const Descriptor&) = delete;
  ~Descriptor();

  int number() const { return number_; }
  std::uint64_t size() const;

  /// Fewer bytes only at the file's end.
  std::string read(std::uint64_t offset, std::size_t bytes) const;
  void write(std::uint64_t offset, std::string_view bytes) const;
  void truncate(std::uint64_t size) const;

  /// Waits until the disk has what was written.
  void flush() const;

 private:
  int number_;
};

}  // namespace rsa
