#include "cpu/rank_sums.hpp"

#include <algorithm>
#include <bit>
#include <limits>
#include <mutex>

#include "core/parallel.hpp"
#include "engine/cells.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "cpu/rank_sums.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace rsa::cpu::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

constexpr std::size_t kTile = 3;

// Adds the products of kTile models with kTile others over `count` cells, whole vectors of them.
HWY_NOINLINE void add_tile(const std::int32_t* ranks, std::size_t stride, std::size_t count,
                           std::size_t first_a, std::size_t first_b, PairSums& total) {
  const hn::ScalableTag<std::int32_t> d;
  const hn::ScalableTag<std::int64_t> wide;
  const std::size_t last = total.models() - 1;
  const std::int32_t* a[kTile];
  const std::int32_t* b[kTile];
  for (std::size_t i = 0; i < kTile; ++i) {
    a[i] = ranks + std::min(first_a + i, last) * stride;
    b[i] = ranks + std::min(first_b + i, last) * stride;
  }
  hn::Vec<decltype(wide)> sums[kTile * kTile];
#pragma GCC unroll 9
  for (auto& sum : sums) sum = hn::Zero(wide);

  // MulEven takes every other lane, so the odd cells come from a load one cell further on.
  constexpr std::size_t kParities = HWY_LANES(std::int32_t) > 1 ? 2 : 1;
  for (std::size_t parity = 0; parity < kParities; ++parity) {
    for (std::size_t cell = parity; cell < count; cell += hn::Lanes(d)) {
#pragma GCC unroll 9
      for (std::size_t i = 0; i < kTile * kTile; ++i) {
        sums[i] = hn::Add(sums[i], hn::MulEven(hn::LoadU(d, a[i / kTile] + cell),
                                               hn::LoadU(d, b[i % kTile] + cell)));
      }
    }
  }

#pragma GCC unroll 9
  for (std::size_t i = 0; i < kTile * kTile; ++i) {
    const std::size_t model_a = first_a + i / kTile;
    const std::size_t model_b = first_b + i % kTile;
    if (model_a <= model_b && model_b <= last) {
      total.at(model_a, model_b) += hn::GetLane(hn::SumOfLanes(wide, sums[i]));
    }
  }
}

void add_block(const std::int32_t* ranks, std::size_t stride, std::size_t count, PairSums& total) {
  for (std::size_t a = 0; a < total.models(); a += kTile) {
    for (std::size_t b = a; b < total.models(); b += kTile) {
      add_tile(ranks, stride, count, a, b, total);
    }
  }
}

}  // namespace rsa::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace rsa::cpu {
namespace {

constexpr std::size_t kWidestVector = 16;

std::size_t in_whole_vectors(std::size_t cells) {
  return divide_up(cells, kWidestVector) * kWidestVector;
}

}  // namespace

HWY_EXPORT(add_block);

std::size_t rank_stride(std::size_t cells) { return in_whole_vectors(cells) + kWidestVector; }

PairSums sum_rank_products(const std::int32_t* ranks, std::size_t models, std::size_t cells) {
  // A block's sums fit 64 bits, and a tile's ranks the level-1 cache.
  const std::size_t fitting = std::numeric_limits<std::int64_t>::max() / (cells * cells);
  const std::size_t block = std::min<std::size_t>(1024, std::bit_floor(fitting));
  constexpr std::size_t kPart = std::size_t{1} << 15;
  const std::size_t padded = in_whole_vectors(cells);

  PairSums total(models);
  std::mutex mutex;
  parallel_for(divide_up(padded, kPart), [&](std::size_t part) {
    PairSums sums(models);
    const std::size_t end = std::min(padded, (part + 1) * kPart);
    for (std::size_t first = part * kPart; first < end; first += block) {
      HWY_DYNAMIC_DISPATCH(add_block)
      (ranks + first, rank_stride(cells), std::min(block, end - first), sums);
    }
    const std::lock_guard lock(mutex);
    total += sums;
  });
  return total;
}

}  // namespace rsa::cpu
#endif
