#include "io/npz_writer.hpp"

#include <archive.h>
#include <archive_entry.h>
#include <fmt/format.h>

#include <new>
#include <string>
#include <system_error>

#include "io/numbers.hpp"

namespace rsa {

NpzWriter::NpzWriter(const std::filesystem::path& file)
    : zip_(archive_write_new(), archive_write_free) {
  if (!zip_) throw std::bad_alloc();
  constexpr int kBlockBytes = 1 << 20;
  require(archive_write_set_format_zip(zip_.get()) == ARCHIVE_OK &&
          archive_write_zip_set_compression_store(zip_.get()) == ARCHIVE_OK &&
          archive_write_set_bytes_per_block(zip_.get(), kBlockBytes) == ARCHIVE_OK &&
          archive_write_open_filename(zip_.get(), file.c_str()) == ARCHIVE_OK);
}

void NpzWriter::begin(std::string_view name, std::string_view type, std::uint64_t length) {
  begin(name, type, fmt::format("{},", length), length * whole_number(type.substr(2)).value_or(0));
}

void NpzWriter::add_text(std::string_view name, std::string_view text) {
  begin(name, fmt::format("|S{}", text.size()), "", text.size());
  append(std::as_bytes(std::span(text)));
}

void NpzWriter::begin(std::string_view name, std::string_view type, std::string_view shape,
                      std::uint64_t bytes) {
  // Version 1.0, and 118 ('v') bytes that describe the array: 128 in all.
  const std::string header = fmt::format(
      "\x93NUMPY\x01{0}v{0}{1:<117}\n", '\0',
      fmt::format("{{'descr': '{}', 'fortran_order': False, 'shape': ({}), }}", type, shape));
  const std::unique_ptr<archive_entry, void (*)(archive_entry*)> entry(archive_entry_new(),
                                                                       archive_entry_free);
  if (!entry) throw std::bad_alloc();
  archive_entry_set_pathname(entry.get(), fmt::format("{}.npy", name).c_str());
  archive_entry_set_mode(entry.get(), AE_IFREG | 0644);
  archive_entry_set_size(entry.get(), static_cast<la_int64_t>(header.size() + bytes));
  require(archive_write_header(zip_.get(), entry.get()) == ARCHIVE_OK);
  append(std::as_bytes(std::span(header)));
}

void NpzWriter::append(std::span<const std::byte> bytes) {
  require(archive_write_data(zip_.get(), bytes.data(), bytes.size()) ==
          static_cast<la_ssize_t>(bytes.size()));
}

void NpzWriter::finish() { require(archive_write_close(zip_.get()) == ARCHIVE_OK); }

void NpzWriter::require(bool succeeded) const {
  if (!succeeded) throw std::system_error(archive_errno(zip_.get()), std::generic_category());
}

}  // namespace rsa
