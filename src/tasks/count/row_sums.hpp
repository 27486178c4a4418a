#pragma once

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

namespace rsa::count {

/// Adds up one sparse row at a time, at a cost that follows its cells rather than its width.
class RowSums {
 public:
  static constexpr std::size_t kBytesPerColumn = 13;

  explicit RowSums(std::size_t columns)
      : sums_(columns), used_(columns + 1), marks_((columns + 63) / 64), end_(used_.data()) {}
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
    constexpr std::size_t kMarksPerCell =
        32;  // Passing so many costs about as much as sorting one.
    if (size() * kMarksPerCell < marks_.size()) return std::sort(used_.data(), end_);
    for (; end_ != used_.data(); --end_) marks_[end_[-1] / 64] |= std::uint64_t{1} << end_[-1] % 64;
    for (std::size_t at = 0; at < marks_.size(); ++at) {
      for (std::uint64_t bits = std::exchange(marks_[at], 0); bits != 0; bits &= bits - 1) {
        *end_++ = static_cast<std::uint32_t>(64 * at + std::countr_zero(bits));
      }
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
  std::vector<std::uint64_t> sums_;
  std::vector<std::uint32_t> used_;
  std::vector<std::uint64_t> marks_;
  std::uint32_t* end_;
};

}  // namespace rsa::count
