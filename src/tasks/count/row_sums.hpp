#pragma once

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <span>
#include <utility>
#include <vector>

namespace rsa::count {

/// Adds up one sparse row at a time, at a cost that follows its cells rather than its width.
class RowSums {
 public:
  static constexpr std::size_t kBytesPerColumn = 13;

  explicit RowSums(std::size_t columns)
      : sums_(columns),
        used_(columns + 1),
        marks_(columns / 64 + 1),
        groups_(columns / 4096 + 1),
        end_(used_.data()) {}
  RowSums(const RowSums&) = delete;
  RowSums& operator=(const RowSums&) = delete;

  /// `amount` is not 0.
  void add(std::uint32_t column, std::uint64_t amount) {
    *end_ = column;
    end_ += sums_[column] == 0 ? 1 : 0;
    sums_[column] += amount;
  }

  /// The number of cells that are not 0.
  std::size_t size() const { return static_cast<std::size_t>(end_ - used_.data()); }

  /// Makes drain() go by column.
  void sort() {
    constexpr std::size_t kGroupsPerCell = 32;  // Passing so many costs as much as sorting a cell.
    if (size() * kGroupsPerCell < groups_.size()) return std::sort(used_.data(), end_);
    for (const std::uint32_t column : std::span(used_.data(), std::exchange(end_, used_.data()))) {
      marks_[column / 64] |= std::uint64_t{1} << column % 64;
      groups_[column / 4096] |= std::uint64_t{1} << column / 64 % 64;
    }
    for (std::size_t group = 0; group < groups_.size(); ++group) {
      take_bits(groups_, group, [&](std::size_t at) {
        take_bits(marks_, at,
                  [&](std::size_t column) { *end_++ = static_cast<std::uint32_t>(column); });
      });
    }
  }

  /// Calls visit(column, sum) for those cells, and empties the row.
  template <class Visit>
  void drain(const Visit& visit) {
    const std::uint32_t* const end = std::exchange(end_, used_.data());
    for (const std::uint32_t* column = used_.data(); column != end; ++column) {
      visit(*column, std::exchange(sums_[*column], 0));
    }
  }

 private:
  template <class Visit>
  static void take_bits(std::vector<std::uint64_t>& all, std::size_t at, const Visit& visit) {
    for (std::uint64_t bits = std::exchange(all[at], 0); bits != 0; bits &= bits - 1) {
      visit(64 * at + std::countr_zero(bits));
    }
  }

  std::vector<std::uint64_t> sums_;
  std::vector<std::uint32_t> used_;
  std::vector<std::uint64_t> marks_;   // A bit for each column.
  std::vector<std::uint64_t> groups_;  // And for each 64 of those.
  std::uint32_t* end_;
};

}  // namespace rsa::count
