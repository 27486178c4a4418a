#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "base/word_table.hpp"
#include "io/spill_store.hpp"
#include "rsa/observer.hpp"
#include "tasks/count/contexts.hpp"

namespace rsa::count {

/// Consecutive rows, which are merged together: few enough cells, or else a single row.
struct Band {
  WordId first = 0;
  WordId end = 0;
};

/// The counts of one batch, packed into a few bytes a cell.
class Run {
 public:
  Run() = default;
  /// Also adds each cell to its column's total. `row` is scratch.
  Run(const Batch& batch, std::span<const Band> bands, RowSums& row,
      std::span<std::uint64_t> totals, SpillStore& store, const Observer& observer);

  /// A band's rows, to be taken in order.
  class Rows {
   public:
    /// Calls visit(column, count) for the cells of the next row, in no order.
    template <class Visit>
    void take(const Visit& visit) {
      const std::uint8_t* next = bytes_.data() + taken_;
      for (std::uint64_t cells = take_number(next); cells > 0; --cells) {
        const std::uint64_t code = take_number(next);
        visit(static_cast<std::uint32_t>(code >> 1), (code & 1) != 0 ? take_number(next) : 1);
      }
      taken_ = static_cast<std::size_t>(next - bytes_.data());
    }

   private:
    friend class Run;

    static std::uint64_t take_number(const std::uint8_t*& next) {
      std::uint64_t number = 0;
      for (int shift = 0;; shift += 7) {
        number |= std::uint64_t{*next & 0x7FU} << shift;
        if (*next++ < 0x80) return number;
      }
    }

    std::vector<std::uint8_t> bytes_;
    std::size_t taken_ = 0;
  };

  Rows rows_of(std::size_t band) const;

 private:
  struct Place {
    std::size_t piece = 0;
    std::size_t begin = 0;
    std::size_t end = 0;
  };

  std::vector<SpillStore::Item> pieces_;
  SpillStore::Item places_;  // By band. Thousands of runs may have thousands each.
};

}  // namespace rsa::count
