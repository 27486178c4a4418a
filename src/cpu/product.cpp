#include "cpu/product.hpp"

#include <algorithm>

#include "engine/cells.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "cpu/product.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace rsa::cpu::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

// A tile's sums fill the registers that the operands leave free: 24 of 32, or 12 of 16.
constexpr bool kManyRegisters = HWY_ARCH_ARM_A64 || (HWY_ARCH_X86 && HWY_TARGET <= HWY_AVX3);
constexpr std::size_t kTileRows = kManyRegisters ? 8 : 6;
constexpr std::size_t kTileVectors = kManyRegisters ? 3 : 2;
// Columns taken at a time, so that a panel stays in the level-1 cache while a strip passes it.
constexpr std::size_t kDepth = 320;

template <class T>
constexpr std::size_t kPanelWidth = kTileVectors* HWY_LANES(T);

template <class T>
void pack(const Product<T>& product, std::size_t strip) {
  constexpr std::size_t kWidth = kPanelWidth<T>;
  static_assert(kStripRows % kWidth == 0 && kStripRows % kTileRows == 0);
  const std::size_t dim = product.dim;
  for (std::size_t first = strip * kStripRows; first < (strip + 1) * kStripRows; first += kWidth) {
    const T* HWY_RESTRICT rows = product.rows + first * dim;
    T* HWY_RESTRICT panel = product.panels + first * dim;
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
void multiply(const Product<T>& product, std::size_t strip, std::size_t used_rows) {
  constexpr std::size_t kWidth = kPanelWidth<T>;
  const std::size_t dim = product.dim;
  const std::size_t top = strip * kStripRows;
  const std::size_t bottom = std::min(top + kStripRows, used_rows);
  const std::size_t passes = std::max<std::size_t>(1, divide_up(dim, kDepth));
  for (std::size_t pass = 0; pass < passes; ++pass) {
    const std::size_t k = pass * dim / passes;
    const std::size_t depth = (pass + 1) * dim / passes - k;
    for (std::size_t column = top; column < used_rows; column += kWidth) {
      const T* const panel = product.panels + column * dim + k * kWidth;
      for (std::size_t row = top; row < std::min(bottom, column + kWidth); row += kTileRows) {
        multiply_tile(product.rows + row * dim + k, dim, panel, depth,
                      product.cells + row * product.size + column, product.size, pass > 0);
      }
    }
  }
}

void pack_floats(const Product<float>& p, std::size_t strip) { pack(p, strip); }
void multiply_floats(const Product<float>& p, std::size_t strip, std::size_t used_rows) {
  multiply(p, strip, used_rows);
}
void pack_doubles(const Product<double>& p, std::size_t strip) { pack(p, strip); }
void multiply_doubles(const Product<double>& p, std::size_t strip, std::size_t used_rows) {
  multiply(p, strip, used_rows);
}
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

void pack_strip(const Product<float>& product, std::size_t strip) {
  HWY_DYNAMIC_DISPATCH(pack_floats)(product, strip);
}
void pack_strip(const Product<double>& product, std::size_t strip) {
  HWY_DYNAMIC_DISPATCH(pack_doubles)(product, strip);
}
void multiply_strip(const Product<float>& product, std::size_t strip, std::size_t used_rows) {
  HWY_DYNAMIC_DISPATCH(multiply_floats)(product, strip, used_rows);
}
void multiply_strip(const Product<double>& product, std::size_t strip, std::size_t used_rows) {
  HWY_DYNAMIC_DISPATCH(multiply_doubles)(product, strip, used_rows);
}
const char* simd_target() { return HWY_DYNAMIC_DISPATCH(target_name)(); }

}  // namespace rsa::cpu
#endif
