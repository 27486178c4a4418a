#include "devices/cpu/cpu_tiles.hpp"

#include <algorithm>
#include <atomic>
#include <bit>
#include <mutex>
#include <numeric>
#include <utility>

#include "base/buffer.hpp"
#include "base/parallel.hpp"
#include "base/per_processor.hpp"
#include "devices/cpu/product_in_form.hpp"
#include "devices/cpu/rank_sums.hpp"

namespace rsa::whole {
namespace {

template <class T>
const T* pack(const BlockRows<T>& rows, PagedVector<std::byte>& memory) {
  constexpr std::size_t kAlignment = 64;
  const std::size_t bytes = rows.dense.size() * sizeof(T);
  memory.resize(bytes + kAlignment);
  void* start = memory.data();
  std::size_t room = memory.size();
  T* const panels = static_cast<T*>(std::align(kAlignment, bytes, start, room));
  cpu::pack_panels(rows.dense.data(), rows.words(), rows.dim, panels);
  return panels;
}

// One strip of a tile in one model.
template <class T>
struct Strip {
  const BlockRows<T>& rows;
  const BlockRows<T>& others;
  CellRule rule;
  std::size_t top;

  bool on_diagonal() const { return &rows == &others; }
  std::size_t height() const { return std::min(kStripRows, rows.words() - top); }
  std::size_t padded_width() const { return in_whole_strips(others.words()); }

  void multiply(const T* panels, T* cells) const {
    const std::size_t left = on_diagonal() ? top : 0;
    cpu::multiply_in_form(rule.form, others.dense.data() + left * rows.dim,
                          cpu::Tile<T>{.dim = rows.dim,
                                       .rows = rows.dense.data() + top * rows.dim,
                                       .row_count = height(),
                                       .panels = panels + left * rows.dim,
                                       .other_count = others.words() - left,
                                       .cells = cells + left,
                                       .stride = padded_width()});
  }

  // Turns each row's products into its cells, and calls `use` with them.
  template <class Use>
  void finish(T* cells, std::size_t stride, Use use) const {
    for (std::size_t row = top; row < top + height(); ++row, cells += stride) {
      const std::size_t left = on_diagonal() ? row + 1 : 0;
      const std::size_t count = others.words() - left;
      if (rows.has_rare())
        add_sparse_products(rows.rare_by_word, row, others.rare_by_column, cells);
      T* const values = cells + left;
      rule.apply(values, rows.terms[row], others.terms.data() + left, count, values);
      if (rows.originals[row] != kNoRow) set_same_rows(row, left, {values, count});
      use(std::span<const T>(values, count));
    }
  }

  // With masks, since the compiler would branch, and the copies lie at random.
  void set_same_rows(std::size_t row, std::size_t left, std::span<T> values) const {
    using Bits = BitsOf<T>;
    const std::uint32_t own = rows.originals[row];
    const std::uint32_t* const originals = others.originals.data() + left;
    const auto same = std::bit_cast<Bits>(rule.same_row(own, rows.terms[row]));
    for (std::size_t i = 0; i < values.size(); ++i) {
      const Bits mask = Bits{0} - Bits{originals[i] == own};
      values[i] = std::bit_cast<T>((same & mask) | (std::bit_cast<Bits>(values[i]) & ~mask));
    }
  }
};

// Finds the bins of a row's cells, as BinFinder::bin() would. One cell's steps each wait for the
// cache, so each is a short loop over all the cells, free of branches.
class RowBins {
 public:
  template <class T>
  std::span<const std::uint32_t> find(std::span<const T> values, const Bins& of) {
    const BinFinder<T> finder = of.finder<T>();
    const std::size_t count = values.size();
    for (auto* array : {&bins_, &open_, &candidates_})
      array->resize(std::max(array->size(), count));
    std::uint32_t* const bins = bins_.data();
    for (std::size_t i = 0; i < count; ++i) bins[i] = finder.place(values[i]);
    const auto to_part = [&](std::size_t i) {
      const BinRange range = finder.ranges[bins[i] >> finder.kOffsetBits];
      bins[i] = finder.part_in(range, bins[i]);
      return range.is_listed();
    };
    if (of.part_bins.empty()) {
#pragma GCC unroll 4
      for (std::size_t i = 0; i < count; ++i) to_part(i);
      return {bins, count};
    }

    open_count_ = count;
    std::iota(open_.begin(), open_.end(), 0);
    keep_open(to_part);
    std::uint32_t* const left = candidates_.data();
    const auto narrow_to = [&](std::size_t i, auto candidates) {
      bins[i] = candidates.first;
      left[i] = candidates.count;
      return candidates.count > 1;
    };
    keep_open([&](std::size_t i) { return narrow_to(i, finder.candidates(bins[i])); });
    while (open_count_ > 0) {
      keep_open([&](std::size_t i) {
        return narrow_to(i, finder.halve({bins[i], left[i]}, values[i]));
      });
    }
    return {bins, count};
  }

 private:
  // Takes a step for each cell that is still open, and keeps those for which that gives true.
  template <class Step>
  void keep_open(Step step) {
    std::uint32_t* const open = open_.data();
    std::size_t kept = 0;
    for (const std::uint32_t cell : std::span(open, open_count_)) {
      open[kept] = cell;
      kept += step(cell) ? 1 : 0;
    }
    open_count_ = kept;
  }

  std::vector<std::uint32_t> bins_;
  std::vector<std::uint32_t> candidates_;
  std::vector<std::uint32_t> open_;
  std::size_t open_count_ = 0;
};

template <class T>
RSA_PER_PROCESSOR void count_strip(const Strip<T>& strip, T* cells, std::size_t stride,
                                   const Bins& bins, RowBins& row, std::uint32_t* counts) {
  strip.finish(cells, stride, [&](std::span<const T> values) {
    for (const std::uint32_t bin : row.find(values, bins)) ++counts[bin];
  });
}

template <class T>
RSA_PER_PROCESSOR void rank_strip(const Strip<T>& strip, T* cells, std::size_t stride,
                                  const Bins& bins, RowBins& row, const std::int32_t* table,
                                  std::int32_t* ranks) {
  strip.finish(cells, stride, [&](std::span<const T> values) {
    for (const std::uint32_t bin : row.find(values, bins)) *ranks++ = table[bin];
  });
}

std::size_t most_bins(const TileWork& work) {
  std::size_t bins = 0;
  for (const PoolModel& model : work.models) bins = std::max(bins, model.bins().size());
  return bins;
}

class CpuTiles final : public TileEngine {
 public:
  CpuTiles(const TileWork& work, std::size_t threads)
      : work_(work), workers_(threads), panels_(work.models.size()) {
    for (const PoolModel& model : work.models) counts_.emplace_back(model.bins().size());
  }

  std::size_t room() const override { return SIZE_MAX; }

  void count(const Tiles& tiles) override {
    const std::vector<Task> tasks = begin(tiles);
    std::vector<std::atomic<std::size_t>> next(work_.models.size());
    parallel_for(workers_.size(), [&](std::size_t i) {
      // Threads start on different models, as each model that one takes part in costs it a merge.
      for (std::size_t turn = 0; turn < next.size(); ++turn) {
        const std::size_t model = (i + turn) % next.size();
        count_model(model, tasks, next[model], workers_[i]);
      }
    });
  }

  void hand_over(std::span<Histogram> histograms) override {
    for (std::size_t model = 0; model < counts_.size(); ++model) {
      add(std::span(counts_[model]), histograms[model]);
    }
  }

  void use_ranks(std::span<const RankTable> tables) override { tables_ = tables; }

  PairSums sum(const Tiles& tiles) override {
    const std::vector<Task> tasks = begin(tiles);
    std::atomic<std::size_t> next = 0;
    PairSums total(work_.models.size());
    parallel_for(workers_.size(), [&](std::size_t i) {
      PairSums sums(total.models());
      for (std::size_t task = next++; task < tasks.size(); task = next++) {
        sums += sum_strip(tasks[task], workers_[i]);
      }
      const std::lock_guard lock(mutex_);
      total += sums;
    });
    return total;
  }

 private:
  struct Task {
    const Block& rows;
    const Block& column;
    std::size_t top;

    std::size_t cells() const {
      const std::size_t bottom = std::min(rows.words, top + kStripRows);
      if (&rows != &column) return (bottom - top) * column.words;
      return first_cell(bottom, rows.words) - first_cell(top, rows.words);
    }
  };

  struct Worker {
    Buffer cells;
    Buffer ranks;
    RowBins row;
    std::vector<std::uint32_t> counts;
  };

  struct Panels {
    PagedVector<std::byte> memory;
    const void* packed = nullptr;
  };

  // Leaves zeros behind.
  template <class Count>
  static void add(std::span<Count> counts, Histogram& total) {
    for (std::size_t bin = 0; bin < total.size(); ++bin) total[bin] += counts[bin];
    std::ranges::fill(counts, 0);
  }

  std::vector<Task> begin(const Tiles& tiles) {
    if (std::exchange(packed_block_, tiles.column.number) != tiles.column.number) {
      parallel_for(panels_.size(), [&](std::size_t model) {
        Panels& panels = panels_[model];
        std::visit([&](const auto& rows) { panels.packed = pack(rows, panels.memory); },
                   tiles.column.models[model]);
      });
    }
    std::vector<Task> tasks;
    for (const Block* rows : tiles.rows) {
      for (std::size_t top = 0; top < rows->words; top += kStripRows) {
        tasks.push_back({*rows, tiles.column, top});
      }
    }
    return tasks;
  }

  // Makes the strip's products, and calls `use` with the first arguments of count_strip().
  template <class Use>
  void with_products(std::size_t model, const Task& task, Worker& worker, Use use) const {
    const PoolModel& source = work_.models[model];
    const auto make = [&]<class T>(const BlockRows<T>& rows) {
      const Strip<T> strip{rows, std::get<BlockRows<T>>(task.column.models[model]), source.rule(),
                           task.top};
      T* const cells = worker.cells.take<T>(kStripRows * work_.block_words).data();
      std::size_t stride = strip.padded_width();
      if (!source.rows().is_precomputed()) {
        strip.multiply(static_cast<const T*>(panels_[model].packed), cells);
      } else if constexpr (std::is_same_v<T, double>) {
        stride = task.column.words;
        work_.pool.read_dissimilarities(model, task.rows.first + task.top, task.column.first,
                                        stride, {cells, strip.height() * stride});
      }
      use(strip, cells, stride, source.bins(), worker.row);
    };
    std::visit(make, task.rows.models[model]);
  }

  void count_model(std::size_t model, const std::vector<Task>& tasks,
                   std::atomic<std::size_t>& next, Worker& worker) {
    std::size_t task = next++;
    if (task >= tasks.size()) return;
    worker.counts.resize(counts_[model].size());
    for (; task < tasks.size(); task = next++) {
      with_products(model, tasks[task], worker,
                    [&](auto&&... strip) { count_strip(strip..., worker.counts.data()); });
    }
    const std::lock_guard lock(mutex_);
    add(std::span(worker.counts), counts_[model]);
  }

  PairSums sum_strip(const Task& task, Worker& worker) const {
    const std::size_t models = work_.models.size();
    const std::size_t cells = task.cells();
    if (cells == 0) return PairSums(models);
    const std::size_t stride = cpu::rank_stride(cells);
    std::int32_t* const ranks = worker.ranks.take<std::int32_t>(models * stride).data();
    for (std::size_t model = 0; model < models; ++model) {
      std::int32_t* const own = ranks + model * stride;
      with_products(model, task, worker, [&](auto&&... strip) {
        rank_strip(strip..., tables_[model].ranks.data(), own);
      });
      std::fill(own + cells, own + stride, 0);
    }
    return cpu::sum_products(ranks, models, cells, RankTable::kLargest);
  }

  TileWork work_;
  std::vector<Worker> workers_;
  std::vector<Panels> panels_;
  std::size_t packed_block_ = SIZE_MAX;
  std::span<const RankTable> tables_;
  std::mutex mutex_;
  std::vector<Histogram> counts_;
};

}  // namespace

std::size_t cpu_memory_per_thread(const TileWork& work) {
  const std::size_t cells = kStripRows * work.block_words;
  return cells * (sizeof(double) + work.models.size() * sizeof(std::int32_t)) +
         most_bins(work) * sizeof(std::uint32_t);
}

std::unique_ptr<TileEngine> make_cpu_tiles(const TileWork& work, std::size_t threads) {
  return std::make_unique<CpuTiles>(work, threads);
}

template <class T>
PagedVector<T> cells_within(const BlockRows<T>& rows, const CellRule& rule) {
  PagedVector<std::byte> panel_memory;
  Buffer cell_memory;
  const T* const panels = pack(rows, panel_memory);
  PagedVector<T> triangle;
  triangle.reserve(cell_count(rows.words()));
  for (std::size_t top = 0; top < rows.words(); top += kStripRows) {
    const Strip<T> strip{rows, rows, rule, top};
    const std::span<T> cells = cell_memory.take<T>(kStripRows * strip.padded_width());
    std::ranges::fill(cells, 0);
    strip.multiply(panels, cells.data());
    strip.finish(cells.data(), strip.padded_width(), [&](std::span<const T> values) {
      triangle.insert(triangle.end(), values.begin(), values.end());
    });
  }
  return triangle;
}

template PagedVector<float> cells_within(const BlockRows<float>&, const CellRule&);
template PagedVector<double> cells_within(const BlockRows<double>&, const CellRule&);

}  // namespace rsa::whole
