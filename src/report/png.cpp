#include "report/png.hpp"

#include <isa-l/crc.h>
#include <isa-l/igzip_lib.h>

#include <boost/archive/iterators/base64_from_binary.hpp>
#include <boost/archive/iterators/transform_width.hpp>
#include <memory>
#include <string_view>
#include <vector>

#include "rsa/error.hpp"

namespace rsa::report {
namespace {

using Bytes = std::vector<std::uint8_t>;

void append_big_endian(Bytes& bytes, std::size_t number) {
  for (const unsigned shift : {24, 16, 8, 0})
    bytes.push_back(static_cast<std::uint8_t>(number >> shift));
}

void append_chunk(Bytes& png, std::string_view type, const Bytes& data) {
  append_big_endian(png, data.size());
  const std::size_t start = png.size();
  png.insert(png.end(), type.begin(), type.end());
  png.insert(png.end(), data.begin(), data.end());
  append_big_endian(png, crc32_gzip_refl(0, &png[start], png.size() - start));
}

Bytes zlib_stream(Bytes plain) {
  Bytes packed(plain.size() + plain.size() / 8 + 1024);
  Bytes scratch(ISAL_DEF_LVL2_DEFAULT);
  const auto stream = std::make_unique<isal_zstream>();
  isal_deflate_stateless_init(stream.get());
  stream->gzip_flag = IGZIP_ZLIB;
  stream->end_of_stream = 1;
  stream->level = 2;
  stream->level_buf = scratch.data();
  stream->level_buf_size = static_cast<std::uint32_t>(scratch.size());
  stream->next_in = plain.data();
  stream->avail_in = static_cast<std::uint32_t>(plain.size());
  stream->next_out = packed.data();
  stream->avail_out = static_cast<std::uint32_t>(packed.size());
  if (isal_deflate_stateless(stream.get()) != COMP_OK) throw RunError("cannot compress a figure");
  packed.resize(stream->total_out);
  return packed;
}

// Each row as its difference from the one above, which is small where models are in order.
Bytes filtered(std::span<const std::uint8_t> pixels, std::size_t width) {
  constexpr std::uint8_t kUpFilter = 2;
  Bytes rows;
  for (std::size_t i = 0; i < pixels.size(); ++i) {
    if (i % width == 0) rows.push_back(kUpFilter);
    rows.push_back(static_cast<std::uint8_t>(pixels[i] - (i < width ? 0 : pixels[i - width])));
  }
  return rows;
}

std::string base64(const Bytes& bytes) {
  namespace from = boost::archive::iterators;
  using Letters = from::base64_from_binary<from::transform_width<Bytes::const_iterator, 6, 8>>;
  std::string text(Letters(bytes.begin()), Letters(bytes.end()));
  return text.append((3 - bytes.size() % 3) % 3, '=');
}

}  // namespace

std::string png_url(std::span<const std::uint8_t> pixels, std::size_t width,
                    std::span<const Rgb> palette) {
  Bytes header;
  append_big_endian(header, width);
  append_big_endian(header, pixels.size() / width);
  header.insert(header.end(), {8, 3, 0, 0, 0});  // A byte a pixel, from a palette; not interlaced.
  Bytes colours;
  for (const Rgb& colour : palette) colours.insert(colours.end(), colour.begin(), colour.end());
  Bytes png = {0x89, 'P', 'N', 'G', '\r', '\n', 0x1A, '\n'};
  append_chunk(png, "IHDR", header);
  append_chunk(png, "PLTE", colours);
  append_chunk(png, "IDAT", zlib_stream(filtered(pixels, width)));
  append_chunk(png, "IEND", {});
  return base64(png).insert(0, "data:image/png;base64,");
}

}  // namespace rsa::report
