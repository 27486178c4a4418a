#pragma once

// Every function in this folder only queues work on `stream`, takes device pointers, and returns
// CUDA's status for the caller to check.

#include <cuda_runtime_api.h>

namespace rsa::kernels {

inline constexpr int kThreads = 256;

}  // namespace rsa::kernels
