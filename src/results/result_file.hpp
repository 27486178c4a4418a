#pragma once

#include <cstdint>

#include "results/output_file.hpp"
#include "rsa/result.hpp"

namespace rsa {

/// Of the layout in docs/results.md. It rises only if a reader of the old one would go wrong.
inline constexpr std::int64_t kFormatVersion = 1;

/// Throws RunError if the file cannot be written.
void write_result(const Result& result, const OutputFile& out);

/// Roughly the size of the file, which is known before the correlations are.
std::uint64_t result_file_bytes(const Result& result);

}  // namespace rsa
