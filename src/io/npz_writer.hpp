#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <span>
#include <string_view>

struct archive;

namespace rsa {

/// Writes NumPy's archive of arrays, uncompressed and of any size. Throws std::system_error.
class NpzWriter {
 public:
  explicit NpzWriter(const std::filesystem::path& file);

  /// Starts a vector, all of whose bytes must be appended next. `type` is such as "<f4".
  void begin(std::string_view name, std::string_view type, std::uint64_t length);
  void append(std::span<const std::byte> bytes);

  /// Adds an array of no dimensions, which holds these bytes.
  void add_text(std::string_view name, std::string_view text);

  void finish();

 private:
  void begin(std::string_view name, std::string_view type, std::string_view shape,
             std::uint64_t bytes);
  void require(bool succeeded) const;

  std::unique_ptr<archive, int (*)(archive*)> zip_;
};

}  // namespace rsa
