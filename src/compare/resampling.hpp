#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>

#include "base/split_mix.hpp"

namespace rsa {

/// How often a replicate draws one thing. 256 times has a chance below 1e-500.
using DrawCount = std::uint8_t;

/// Draws as many things as `counts` has, with replacement: the replicate with that number among
/// those of `seed`. Published errors are repeated from it, so it may never change.
inline void write_resampling(std::uint64_t seed, std::size_t number, std::span<DrawCount> counts) {
  // The complement keeps these numbers apart from those of the permutations.
  SplitMix64 random(SplitMix64(SplitMix64(~seed).next() ^ number).next());
  std::fill(counts.begin(), counts.end(), 0);
  for (std::size_t draw = 0; draw < counts.size(); ++draw) ++counts[random.below(counts.size())];
}

}  // namespace rsa
