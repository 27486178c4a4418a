#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "models/io/reader.hpp"
#include "models/vectors/number_type.hpp"

namespace rsa::models {

struct NpyHeader {
  std::string descr;
  bool fortran_order = false;
  std::vector<std::uint64_t> shape;
};

/// Leaves `reader` at the first byte of the array. Throws InputError.
NpyHeader read_npy_header(Reader& reader);

/// Throws InputError unless the array holds real numbers.
NumberType number_type(const NpyHeader& header, const std::filesystem::path& file);

}  // namespace rsa::models
