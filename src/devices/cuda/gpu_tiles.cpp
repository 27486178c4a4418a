#include "devices/cuda/gpu_tiles.hpp"

#include <algorithm>
#include <functional>
#include <string>

#include "base/parallel.hpp"
#include "devices/cuda/transfer.hpp"
#include "devices/cuda/workspace.hpp"
#include "kernels/cross_product.hpp"
#include "kernels/rank_sums.hpp"
#include "kernels/tile.hpp"
#include "math/strips.hpp"

namespace rsa::whole {
namespace {

using gpu::check;

// The arrays of one model that last for the whole pool.
struct ModelArrays {
  BinRange* ranges;
  double* lowest;
  std::uint32_t* part_bins;
  unsigned long long* counts;
  std::int32_t* table;
};

std::size_t widest_sliced(const TileWork& work) {
  std::size_t widest = 0;
  for (const PoolModel& model : work.models) {
    if (model.takes_slices()) widest = std::max(widest, model.rows().dense_columns());
  }
  return widest;
}

struct Layout {
  Layout(const TileWork& work, gpu::DeviceArena& device)
      : cells(work.block_words * work.block_words),
        products(device.take<double>(cells)),
        ranks(device.take<std::int32_t>(work.models.size() * cells)),
        sums(device.take<kernels::SplitSum>(work.models.size() * work.models.size())) {
    for (const PoolModel& model : work.models) {
      const std::size_t bins = model.bins().size();
      models.push_back({device.take<BinRange>(model.bins().ranges.size()),
                        device.take<double>(bins),
                        device.take<std::uint32_t>(model.bins().part_bins.size()),
                        device.take<unsigned long long>(bins), device.take<std::int32_t>(bins)});
    }
    const std::size_t widest = widest_sliced(work);
    sliced_rows = {work.block_words, widest, device};
    sliced_others = {work.block_words, widest, device};
  }

  std::size_t cells;  // Of the largest tile.
  void* products;
  std::int32_t* ranks;
  kernels::SplitSum* sums;
  std::vector<ModelArrays> models;
  kernels::SlicedRows sliced_rows;
  kernels::SlicedRows sliced_others;
};

// A block's place on the device.
struct Slot {
  std::byte* memory = nullptr;
  std::size_t block = SIZE_MAX;
  std::vector<std::variant<kernels::DeviceRows<float>, kernels::DeviceRows<double>>> models;
};

class GpuTiles final : public TileEngine {
 public:
  GpuTiles(const TileWork& work, int device, std::size_t devices, std::size_t room)
      : work_(work),
        devices_(devices),
        workspace_(device),
        layout_(workspace_.place([&](gpu::DeviceArena& memory) { return Layout(work, memory); })),
        rows_(room) {
    // All at once, so that nothing can run out hours later.
    column_.memory = workspace_.allocate(work.block_memory()).data();
    for (Slot& slot : rows_) slot.memory = workspace_.allocate(work.block_memory()).data();
    for (std::size_t model = 0; model < work.models.size(); ++model) {
      const Bins& bins = work.models[model].bins();
      send(bins.ranges, layout_.models[model].ranges);
      send(bins.lowest, layout_.models[model].lowest);
      send(bins.part_bins, layout_.models[model].part_bins);
      gpu::clear(layout_.models[model].counts, bins.size(), stream());
    }
  }

  std::size_t room() const override { return rows_.size(); }

  void count(const Tiles& tiles) override {
    workspace_.select();
    for (const Block* rows : tiles.rows) {
      for_each_model(*rows, tiles.column, [&](std::size_t model, auto tile, auto finder) {
        const bool many_ties = work_.models[model].bins().ties.size() > 1;
        check(kernels::count_cells(tile, finder, many_ties, layout_.models[model].counts, stream()),
              "counting cells");
      });
    }
    workspace_.wait("counting cells");
  }

  void hand_over(std::span<Histogram> histograms) override {
    workspace_.select();
    for (std::size_t model = 0; model < histograms.size(); ++model) {
      Histogram& total = histograms[model];
      std::ranges::transform(total,
                             gpu::download(layout_.models[model].counts, total.size(), stream()),
                             total.begin(), std::plus());
      gpu::clear(layout_.models[model].counts, total.size(), stream());
    }
  }

  void use_ranks(std::span<const RankTable> tables) override {
    workspace_.select();
    for (std::size_t model = 0; model < tables.size(); ++model) {
      send(tables[model].ranks, layout_.models[model].table);
    }
  }

  PairSums sum(const Tiles& tiles) override {
    workspace_.select();
    const std::size_t models = work_.models.size();
    gpu::clear(layout_.sums, models * models, stream());
    for (const Block* rows : tiles.rows) {
      for_each_model(*rows, tiles.column, [&](std::size_t model, auto tile, auto finder) {
        check(kernels::rank_cells(tile, finder, layout_.models[model].table,
                                  layout_.ranks + model * layout_.cells, stream()),
              "ranking cells");
      });
      const kernels::RankTable table{
          layout_.ranks, layout_.cells, static_cast<std::uint32_t>(models),
          static_cast<std::uint32_t>(rows->words * tiles.column.words), RankTable::kLargest};
      check(kernels::sum_rank_products(table, layout_.sums, stream()), "summing ranks");
    }
    return kernels::join_sums(gpu::download(layout_.sums, models * models, stream()).data(),
                              models);
  }

 private:
  cudaStream_t stream() const { return workspace_.stream(); }

  template <class T, class Allocator>
  const T* send(const std::vector<T, Allocator>& array, T* to) {
    gpu::upload(array.data(), array.size(), to, stream());
    return to;
  }

  const Slot& hold(const Block& block, Slot& slot) {
    if (slot.block == block.number) return slot;
    gpu::DeviceArena device(slot.memory);
    const auto place = [&]<class T, class Allocator>(const std::vector<T, Allocator>& array) {
      return send(array, device.take<T>(array.size()));
    };
    const auto place_lists = [&]<class T>(const Lists<T>& lists) {
      return kernels::DeviceLists<T>{place(lists.starts), place(lists.places), place(lists.values)};
    };
    const auto place_rows = [&]<class T>(const BlockRows<T>& rows) {
      slot.models.emplace_back(kernels::DeviceRows<T>{
          static_cast<std::uint32_t>(rows.words()), static_cast<std::uint32_t>(rows.dim),
          place(rows.originals), place(rows.terms), place(rows.dense),
          place_lists(rows.rare_by_word), place_lists(rows.rare_by_column)});
    };
    slot.models.clear();
    for (const AnyRows& rows : block.models) std::visit(place_rows, rows);
    slot.block = block.number;
    return slot;
  }

  // Queues each model's products in turn, and calls `use` with the model, its tile and its finder.
  template <class Use>
  void for_each_model(const Block& rows, const Block& column, Use use) {
    const Slot& own = hold(rows, rows_[rows.number / devices_ % rows_.size()]);
    const Slot& others = hold(column, column_);
    for (std::size_t model = 0; model < work_.models.size(); ++model) {
      const PoolModel& source = work_.models[model];
      const auto make = [&]<class T>(const BlockRows<T>& on_host) {
        kernels::DeviceTile<T> tile{
            .rows = std::get<kernels::DeviceRows<T>>(own.models[model]),
            .others = std::get<kernels::DeviceRows<T>>(others.models[model]),
            .products = static_cast<T*>(layout_.products),
            .stride = static_cast<std::uint32_t>(work_.block_words),
            .on_diagonal = rows.number == column.number,
            .rule = source.rule()};
        if (source.rows().is_precomputed()) {
          send_dissimilarities(model, rows, column);
          tile.stride = tile.others.words;
        } else {
          multiply(tile, source.takes_slices(), on_host.has_rare());
        }
        const ModelArrays& arrays = layout_.models[model];
        use(model, tile,
            BinFinder<T>{arrays.ranges, arrays.lowest, arrays.part_bins,
                         static_cast<T>(source.bins().centre)});
      };
      std::visit(make, rows.models[model]);
    }
  }

  template <class T>
  void multiply(const kernels::DeviceTile<T>& tile, bool takes_slices, bool has_rare) {
    const char* const doing = "multiplying rows";
    const kernels::DenseRows<T> rows{tile.rows.dense, tile.rows.words, tile.rows.dim};
    const kernels::DenseRows<T> others{tile.others.dense, tile.others.words, tile.others.dim};
    const kernels::CrossProducts<T> products{tile.products, tile.stride, tile.on_diagonal};
    if constexpr (std::is_same_v<T, double>) {
      if (const CellForm form = tile.rule.form; is_of_gaussians(form)) {
        return check(kernels::compare_gaussians(form, rows, others, products, stream()), doing);
      }
    }
    if (!takes_slices) {
      const auto passes = static_cast<std::uint32_t>(column_passes(rows.dim));
      check(kernels::multiply_in_order(rows, others, passes, products, stream()), doing);
    } else if constexpr (std::is_same_v<T, float>) {
      check(kernels::slice_rows(rows, layout_.sliced_rows, stream()), doing);
      check(kernels::slice_rows(others, layout_.sliced_others, stream()), doing);
      check(
          kernels::multiply_slices(layout_.sliced_rows, layout_.sliced_others, products, stream()),
          doing);
    }
    if (has_rare) check(kernels::add_rare_products(tile, stream()), doing);
  }

  void send_dissimilarities(std::size_t model, const Block& rows, const Block& column) {
    dissimilarities_.resize(rows.words * column.words);
    parallel_for(divide_up(rows.words, kStripRows), [&](std::size_t strip) {
      const std::size_t top = strip * kStripRows;
      const std::size_t height = std::min(kStripRows, rows.words - top);
      work_.pool.read_dissimilarities(
          model, rows.first + top, column.first, column.words,
          {&dissimilarities_[top * column.words], height * column.words});
    });
    send(dissimilarities_, static_cast<double*>(layout_.products));
  }

  TileWork work_;
  std::size_t devices_;
  gpu::Workspace workspace_;
  Layout layout_;
  std::vector<Slot> rows_;
  Slot column_;
  std::vector<double> dissimilarities_;
};

}  // namespace

std::unique_ptr<TileEngine> make_gpu_tiles(const TileWork& work, int device, std::size_t devices,
                                           std::size_t most_blocks) {
  const std::size_t usable = gpu::room_on(device);
  const std::size_t block = work.block_memory();
  const std::size_t fixed =
      block + gpu::bytes_for([&](gpu::DeviceArena& memory) { return Layout(work, memory); });
  std::size_t room = std::min(most_blocks, (usable - std::min(usable, fixed)) / block);
  for (; room > 0; room /= 2) {
    try {
      return std::make_unique<GpuTiles>(work, device, devices, room);
    } catch (const gpu::OutOfMemory&) {
      continue;  // Another process was quicker.
    }
  }
  throw gpu::no_room(device, "a whole pool's tiles", fixed + block, "compare fewer models");
}

}  // namespace rsa::whole
