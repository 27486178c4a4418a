#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>
#include <vector>

#include "plan/word_table.hpp"

// Published studies are repeated from their seeds, so what this file computes may never change.
// It uses none of the standard library's distributions, which differ between platforms.

namespace rsa {

/// The 64-bit FNV-1a hash.
std::uint64_t fnv1a(std::string_view text);

/// Steele, Lea and Flood's SplitMix64 generator.
class SplitMix64 {
 public:
  explicit SplitMix64(std::uint64_t state) : state_(state) {}

  std::uint64_t next();

  /// Uniform over 0 to bound - 1. `bound` is not 0.
  std::uint64_t below(std::uint64_t bound);

 private:
  std::uint64_t state_;
};

/// `samples` x `sample_size` words of a pool that holds at least one sample.
///
/// The pool is shuffled and cut into samples. When what is left cannot fill another, the whole
/// pool is shuffled again. So no sample holds a word twice, and more samples extend fewer.
std::vector<WordId> draw_samples(std::vector<WordId> pool, std::size_t samples,
                                 std::size_t sample_size, std::uint64_t seed,
                                 std::string_view bucket);

}  // namespace rsa
