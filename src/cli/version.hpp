#pragma once

#include <string>

namespace rsa::cli {

/// "rsa-gpu 1.2.0 (commit 0123456789ab, CUDA 13.0, SIMD AVX2)". The SIMD target is the one that
/// this processor runs.
std::string version_line();

}  // namespace rsa::cli
