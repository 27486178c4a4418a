#include "cpu/ranker.hpp"

#include <hwy/contrib/sort/vqsort.h>

#include <algorithm>
#include <array>
#include <limits>
#include <utility>

#include "core/parallel.hpp"
#include "engine/ordered_bits.hpp"

namespace rsa::cpu {
namespace {

// Calls work(first, part) for parts of `values` large enough to be worth a thread.
template <class T, class Work>
void in_parts(std::span<const T> values, Work work) {
  constexpr std::size_t kPart = std::size_t{1} << 16;
  parallel_for(divide_up(values.size(), kPart), [&](std::size_t part) {
    const std::size_t first = part * kPart;
    work(first, values.subspan(first, std::min(kPart, values.size() - first)));
  });
}

}  // namespace

std::size_t Ranker::memory(std::size_t values) {
  return sizeof(Ranker) + values * (2 * sizeof(double) + sizeof(std::uint32_t) + 2);
}

void Ranker::rank(std::span<const float> values, std::span<std::int32_t> ranks) {
  last_ = rank_values(values, ranks);
}

void Ranker::rank(std::span<const double> values, std::span<std::int32_t> ranks) {
  rank_values(values, ranks);
}

template <class T>
Bins<T> Ranker::rank_values(std::span<const T> values, std::span<std::int32_t> ranks) {
  // Until the last step, `ranks` holds each value's bin.
  map_.fit(values);
  in_parts(values, [&](std::size_t first, auto part) { map_.assign(part, &ranks[first]); });

  // ends[bin] is the bin's size, then its start, and after the dealing its end.
  const std::span<std::uint32_t> starts = starts_.take<std::uint32_t>(map_.bins + 1);
  const std::span<std::uint32_t> ends = starts.subspan(1);
  std::fill(starts.begin(), starts.end(), 0);
  for (const std::int32_t bin : ranks) ++ends[bin];
  std::uint32_t total = 0;
  for (std::uint32_t& end : ends) total += std::exchange(end, total);

  T* const grouped = grouped_.take<T>(values.size() + Bins<T>::kWindow).data();
  for (std::size_t i = 0; i < values.size(); ++i) grouped[ends[ranks[i]]++] = values[i];
  std::fill_n(grouped + values.size(), Bins<T>::kWindow, std::numeric_limits<T>::infinity());

  constexpr std::size_t kMost = Bins<T>::kMostUnsorted;
  const std::span<std::uint32_t> list_at = list_at_.take<std::uint32_t>(values.size() / kMost + 1);
  runs_.clear();
  for (std::size_t bin = 0; bin < map_.bins; ++bin) {
    if (ends[bin] - starts[bin] <= kMost) continue;
    list_at[starts[bin] / kMost] = static_cast<std::uint32_t>(runs_.size());
    list_runs(grouped + starts[bin], ends[bin] - starts[bin]);
  }

  const Bins<T> bins{values.size(), starts.data(), grouped, runs_.data(), list_at.data()};
  in_parts(values, [&](std::size_t first, auto part) { search_bins(bins, part, &ranks[first]); });
  return bins;
}

template <class T>
void Ranker::list_runs(T* bin, std::uint32_t size) {
  const std::size_t list = runs_.size();
  runs_.push_back(1);
  runs_.push_back(0);
  if (std::count(bin, bin + size, bin[0]) < size) {
    // As integers, because Highway 1.0.3 misorders floats that differ by less than epsilon.
    const std::span<BitsOf<T>> keys = keys_.take<BitsOf<T>>(size);
    std::transform(bin, bin + size, keys.begin(), ordered_bits<T>);
    thread_local const hwy::Sorter sort;
    sort(keys.data(), size, hwy::SortAscending());
    bin[0] = from_ordered_bits<T>(keys[0]);
    for (std::uint32_t i = 1; i < size; ++i) {
      if (keys[i] == keys[i - 1]) continue;
      bin[runs_[list]++] = from_ordered_bits<T>(keys[i]);
      runs_.push_back(i);
    }
  }
  runs_.push_back(size);
}

Crowding Ranker::crowding(std::span<const float> values, RoundingReach reach, float exact) const {
  std::array<float, 2 * kCrowdingProbes> edges{};
  std::size_t count = 0;
  for (std::size_t probe = 0; probe < kCrowdingProbes; ++probe) {
    const float value = values[probe * values.size() / kCrowdingProbes];
    if (value == exact) continue;
    edges[count++] = value - reach.at(value);
    edges[count++] = value + reach.at(value);
  }
  std::array<std::int32_t, 2 * kCrowdingProbes> ranks{};
  const std::span<const float> queries(edges.data(), count);
  map_.assign(queries, ranks.data());
  search_bins(last_, queries, ranks.data());

  Crowding crowding;
  for (std::size_t i = 0; i < count; i += 2) {
    const double others = (ranks[i + 1] - ranks[i]) / 2.0 - 1;
    crowding.mean += others / kCrowdingProbes;
    crowding.mean_square += others * others / kCrowdingProbes;
  }
  return crowding;
}

}  // namespace rsa::cpu
