#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

namespace rsa::cpu {

/// Numbers grouped into ascending bins.
///
/// A bin of up to kMostUnsorted numbers holds them in any order. A fuller one, which ties make, is
/// sorted, and its distinct numbers are moved to its front. It then has a list in `runs`: their
/// count, where in the bin each one's run began, and the bin's size.
template <class T>
struct Bins {
  static constexpr std::size_t kWindow = 16;
  static constexpr std::size_t kMostUnsorted = 4 * kWindow;

  std::size_t size = 0;
  const std::uint32_t* starts = nullptr;  ///< Per bin, and one past the last.
  const T* values = nullptr;              ///< Followed by kWindow infinities.
  const std::uint32_t* runs = nullptr;
  const std::uint32_t* list_at = nullptr;  ///< A full bin's list, by its start / kMostUnsorted.
};

/// Replaces each query's bin in `ranks` by the count of numbers below it less the count above it.
void search_bins(const Bins<float>& bins, std::span<const float> queries, std::int32_t* ranks);
void search_bins(const Bins<double>& bins, std::span<const double> queries, std::int32_t* ranks);

}  // namespace rsa::cpu
