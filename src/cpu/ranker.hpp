#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "core/buffer.hpp"
#include "cpu/bin_map.hpp"
#include "cpu/bin_search.hpp"
#include "engine/crowding.hpp"

namespace rsa::cpu {

/// Exact ranks without a full sort: the values are dealt into bins of a few each, and a value's
/// rank is its bin's start plus one SIMD comparison with the bin. Only crowded bins are sorted.
class Ranker {
 public:
  /// An upper bound in bytes for that many doubles.
  static std::size_t memory(std::size_t values);

  /// Writes 2 * rank - (size + 1), where equal values share their mean rank: {0.5, 0.1, 0.5} gives
  /// {1, -2, 1}. -0 ties with +0. The values are finite. Idle threads help.
  void rank(std::span<const float> values, std::span<std::int32_t> ranks);
  void rank(std::span<const double> values, std::span<std::int32_t> ranks);

  /// Of `values`, which must be the last ones ranked. Those equal to `exact` count as uncrowded.
  Crowding crowding(std::span<const float> values, RoundingReach reach, float exact) const;

 private:
  template <class T>
  Bins<T> rank_values(std::span<const T> values, std::span<std::int32_t> ranks);
  template <class T>
  void list_runs(T* bin, std::uint32_t size);

  BinMap map_;
  Buffer starts_;
  Buffer grouped_;
  Buffer keys_;
  Buffer list_at_;
  std::vector<std::uint32_t> runs_;
  Bins<float> last_;
};

}  // namespace rsa::cpu
