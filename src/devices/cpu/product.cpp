#include "devices/cpu/product.hpp"

#include <algorithm>
#include <cstdint>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "devices/cpu/product.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace rsa::cpu::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

// A tile's sums fill the registers that the operands leave free: 24 of 32, or 12 of 16.
constexpr bool kManyRegisters = HWY_ARCH_ARM_A64 || (HWY_ARCH_X86 && HWY_TARGET <= HWY_AVX3);
constexpr std::size_t kTileRows = kManyRegisters ? 8 : 6;
constexpr std::size_t kTileVectors = kManyRegisters ? 3 : 2;

template <class T>
constexpr std::size_t kPanelWidth = kTileVectors* HWY_LANES(T);

template <class T>
void pack(const T* all, std::size_t count, std::size_t dim, T* panels) {
  constexpr std::size_t kWidth = kPanelWidth<T>;
  static_assert(kStripRows % kWidth == 0 && kStripRows % kTileRows == 0);
  for (std::size_t first = 0; first < in_whole_strips(count); first += kWidth) {
    const T* HWY_RESTRICT rows = all + first * dim;
    T* HWY_RESTRICT panel = panels + first * dim;
    for (std::size_t k = 0; k < dim; ++k) {
      for (std::size_t lane = 0; lane < kWidth; ++lane) {
        panel[k * kWidth + lane] = rows[lane * dim + k];
      }
    }
  }
}

// Writes, or adds to `out`, the products of kTileRows rows with a panel over `depth` columns.
template <class T>
HWY_NOINLINE void multiply_tile(const T* rows, std::size_t dim, const T* panel, std::size_t depth,
                                T* out, std::size_t out_stride, bool add) {
  const hn::ScalableTag<T> d;
  constexpr std::size_t kLanes = HWY_LANES(T);
  hn::Vec<decltype(d)> sums[kTileRows * kTileVectors];
#pragma GCC unroll 24
  for (auto& sum : sums) sum = hn::Zero(d);

#pragma GCC unroll 4
  for (std::size_t k = 0; k < depth; ++k, panel += kPanelWidth<T>) {
#pragma GCC unroll 8
    for (std::size_t r = 0; r < kTileRows; ++r) {
      const auto factor = hn::Set(d, rows[r * dim + k]);
#pragma GCC unroll 3
      for (std::size_t v = 0; v < kTileVectors; ++v) {
        auto& sum = sums[r * kTileVectors + v];
        sum = hn::MulAdd(factor, hn::Load(d, panel + v * kLanes), sum);
      }
    }
  }

#pragma GCC unroll 24
  for (std::size_t i = 0; i < kTileRows * kTileVectors; ++i) {
    T* const to = out + i / kTileVectors * out_stride + i % kTileVectors * kLanes;
    hn::Store(add ? hn::Add(hn::Load(d, to), sums[i]) : sums[i], d, to);
  }
}

template <class T>
void multiply_strip(const Tile<T>& tile, std::size_t top) {
  constexpr std::size_t kWidth = kPanelWidth<T>;
  const std::size_t dim = tile.dim;
  const std::size_t passes = tile.passes;
  for (std::size_t pass = 0; pass < passes; ++pass) {
    const std::size_t k = pass * dim / passes;
    const std::size_t depth = (pass + 1) * dim / passes - k;
    for (std::size_t column = 0; column < tile.other_count; column += kWidth) {
      const T* const panel = tile.panels + column * dim + k * kWidth;
      const std::size_t bottom = std::min(
          {tile.row_count, top + kStripRows, tile.on_diagonal ? column + kWidth : SIZE_MAX});
      for (std::size_t row = top; row < bottom; row += kTileRows) {
        multiply_tile(tile.rows + row * dim + k, dim, panel, depth,
                      tile.cells + row * tile.stride + column, tile.stride, pass > 0);
      }
    }
  }
}

template <class T>
void multiply(const Tile<T>& tile) {
  for (std::size_t top = 0; top < tile.row_count; top += kStripRows) multiply_strip(tile, top);
}

void pack_floats(const float* rows, std::size_t count, std::size_t dim, float* panels) {
  pack(rows, count, dim, panels);
}
void pack_doubles(const double* rows, std::size_t count, std::size_t dim, double* panels) {
  pack(rows, count, dim, panels);
}
void multiply_floats(const Tile<float>& tile) { multiply(tile); }
void multiply_doubles(const Tile<double>& tile) { multiply(tile); }
const char* target_name() {
  return HWY_ARCH_X86 && HWY_TARGET <= HWY_AVX3 ? "AVX-512" : hwy::TargetName(HWY_TARGET);
}

}  // namespace rsa::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace rsa::cpu {

HWY_EXPORT(pack_floats);
HWY_EXPORT(pack_doubles);
HWY_EXPORT(multiply_floats);
HWY_EXPORT(multiply_doubles);
HWY_EXPORT(target_name);

void pack_panels(const float* rows, std::size_t count, std::size_t dim, float* panels) {
  HWY_DYNAMIC_DISPATCH(pack_floats)(rows, count, dim, panels);
}
void pack_panels(const double* rows, std::size_t count, std::size_t dim, double* panels) {
  HWY_DYNAMIC_DISPATCH(pack_doubles)(rows, count, dim, panels);
}
void multiply_across(const Tile<float>& tile) { HWY_DYNAMIC_DISPATCH(multiply_floats)(tile); }
void multiply_across(const Tile<double>& tile) { HWY_DYNAMIC_DISPATCH(multiply_doubles)(tile); }
const char* simd_target() { return HWY_DYNAMIC_DISPATCH(target_name)(); }

}  // namespace rsa::cpu
#endif
