#pragma once

// How a cell of a whole pool finds its bin. The kernels share this file with the CPU.

#include <cstdint>

#include "engine/ordered_bits.hpp"

namespace rsa {

/// The values whose distances from a centre share a sign, an exponent and four more bits.
struct BinRange {
  /// Marks a range whose bins are searched for, rather than evenly wide.
  static constexpr std::uint32_t kListed = 0x80000000;

  std::uint32_t first = 0;
  std::uint32_t count = 1;
};

/// Sends any number but NaN to a bin, in ascending order. See whole::Bins.
template <class T>
struct BinFinder {
  static constexpr int kOffsetBits = sizeof(T) == sizeof(float) ? 19 : 16;
  static constexpr std::uint32_t kRanges = 1U << (32 - kOffsetBits);
  /// The range of the centre, which holds no other value.
  static constexpr std::uint32_t kCentreRange = kRanges / 2;

  const BinRange* ranges = nullptr;
  const double* lowest = nullptr;  ///< Per bin of a listed range, the lowest value that it takes.
  T centre = 0;

  /// The value's range, above kOffsetBits that say where in the range it lies.
  RSA_HOST_DEVICE std::uint32_t place(T value) const {
    constexpr int kDropped = 8 * sizeof(T) - 32;
    constexpr BitsOf<T> kRangeWidth = BitsOf<T>{1} << (kOffsetBits + kDropped);
    const BitsOf<T> bits = ordered_bits<T>(value - centre);
    return static_cast<std::uint32_t>((value > centre ? bits + (kRangeWidth - 1) : bits) >>
                                      kDropped);
  }

  /// Which of `count` even bins of its range the place is in.
  RSA_HOST_DEVICE static std::uint32_t even_bin(std::uint32_t place, std::uint32_t count) {
    const std::uint64_t offset = place & ((1U << kOffsetBits) - 1);
    return static_cast<std::uint32_t>(offset * count >> kOffsetBits);
  }

  RSA_HOST_DEVICE std::uint32_t bin(const T& value, std::uint32_t its_place) const {
    const BinRange range = ranges[its_place >> kOffsetBits];
    if (range.count < BinRange::kListed) [[likely]] {
      return range.first + even_bin(its_place, range.count);
    }
    std::uint32_t found = range.first;
    for (std::uint32_t left = range.count - BinRange::kListed; left > 1; left -= left / 2) {
      found += lowest[found + left / 2] <= value ? left / 2 : 0;
    }
    return found;
  }

  RSA_HOST_DEVICE std::uint32_t bin(T value) const { return bin(value, place(value)); }
};

}  // namespace rsa
