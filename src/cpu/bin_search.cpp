#include "cpu/bin_search.hpp"

#include <algorithm>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "cpu/bin_search.cpp"
#include <hwy/cache_control.h>
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace rsa::cpu::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

// The count of the window's numbers below the query plus the count not above it. Those that lie
// past the query's bin are all greater, so the window needs no mask.
template <class T>
HWY_INLINE std::size_t count_in_window(const T* window, T query) {
  const hn::CappedTag<T, Bins<T>::kWindow> d;
  const auto wanted = hn::Set(d, query);
  std::size_t count = 0;
  for (std::size_t i = 0; i < Bins<T>::kWindow; i += hn::Lanes(d)) {
    const auto others = hn::LoadU(d, window + i);
    count += hn::CountTrue(d, hn::Lt(others, wanted)) + hn::CountTrue(d, hn::Le(others, wanted));
  }
  return count;
}

template <class T>
HWY_INLINE std::size_t count_in_runs(const Bins<T>& bins, std::size_t start, T query) {
  const T* const distinct = bins.values + start;
  const std::uint32_t* const runs = bins.runs + bins.list_at[start / Bins<T>::kMostUnsorted];
  std::size_t run = 0;
  for (std::size_t left = runs[0]; left > 1; left -= left / 2) {
    run += distinct[run + left / 2] <= query ? left / 2 : 0;
  }
  return runs[1 + run + (distinct[run] < query)] + runs[1 + run + (distinct[run] <= query)];
}

template <class T>
void search(const Bins<T> bins, std::span<const T> queries, std::int32_t* HWY_RESTRICT ranks) {
  constexpr std::size_t kAhead = 24;
  constexpr std::size_t kWindow = Bins<T>::kWindow;
  for (std::size_t i = 0; i < queries.size(); ++i) {
    if (HWY_LIKELY(i + 2 * kAhead < queries.size())) {
      hwy::Prefetch(bins.starts + ranks[i + 2 * kAhead]);
      const T* const window = bins.values + bins.starts[ranks[i + kAhead]];
      hwy::Prefetch(window);
      hwy::Prefetch(window + kWindow - 1);
    }
    const std::size_t start = bins.starts[ranks[i]];
    const std::size_t end = bins.starts[ranks[i] + 1];
    std::size_t count = 2 * start;
    if (HWY_LIKELY(end - start <= kWindow)) {
      count += count_in_window(bins.values + start, queries[i]);
    } else if (end - start > Bins<T>::kMostUnsorted) {
      count += count_in_runs(bins, start, queries[i]);
    } else {
      for (std::size_t at = start; at < end; at += kWindow) {
        count += count_in_window(bins.values + at, queries[i]);
      }
    }
    ranks[i] = static_cast<std::int32_t>(count - bins.size);
  }
}

void search_floats(const Bins<float>& bins, std::span<const float> queries, std::int32_t* ranks) {
  search(bins, queries, ranks);
}
void search_doubles(const Bins<double>& bins, std::span<const double> queries,
                    std::int32_t* ranks) {
  search(bins, queries, ranks);
}

}  // namespace rsa::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace rsa::cpu {

HWY_EXPORT(search_floats);
HWY_EXPORT(search_doubles);

void search_bins(const Bins<float>& bins, std::span<const float> queries, std::int32_t* ranks) {
  HWY_DYNAMIC_DISPATCH(search_floats)(bins, queries, ranks);
}
void search_bins(const Bins<double>& bins, std::span<const double> queries, std::int32_t* ranks) {
  HWY_DYNAMIC_DISPATCH(search_doubles)(bins, queries, ranks);
}

}  // namespace rsa::cpu
#endif
