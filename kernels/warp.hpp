#pragma once

// For kernels alone.

namespace rsa::kernels {

inline constexpr int kLanes = 32;
inline constexpr unsigned kWholeWarp = 0xFFFFFFFF;

/// Gives all lanes of a whole warp the combination of their values.
template <class T, class Combine>
__device__ T across_warp(T value, Combine combine) {
#pragma unroll
  for (int distance = kLanes / 2; distance > 0; distance /= 2) {
    value = combine(value, __shfl_xor_sync(kWholeWarp, value, distance));
  }
  return value;
}

template <class T>
__device__ T warp_sum(T value) {
  return across_warp(value, [](T a, T b) { return a + b; });
}

__device__ inline bool leads_warp() { return threadIdx.x % kLanes == 0; }

}  // namespace rsa::kernels
