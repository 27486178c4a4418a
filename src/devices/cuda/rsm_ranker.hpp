#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "compare/engine.hpp"
#include "compare/further_statistics.hpp"
#include "devices/cuda/batch_layout.hpp"
#include "devices/cuda/card_matrices.hpp"
#include "kernels/levels.hpp"

namespace rsa::gpu {

/// Takes RSMs from their rows to their ranks, in batches whose every stage is one launch.
class RsmRanker {
 public:
  /// Bytes on the card: for rows as they arrive, and for all that is made of them.
  struct Room {
    std::size_t rows = 0;
    std::size_t work = 0;

    std::size_t total() const { return rows + work; }
  };

  /// What a batch would like for that many samples, up to about `most` bytes. It is never less than
  /// any one RSM is expected to need.
  static Room room_for(const StudyShape& study, std::size_t samples, std::size_t most);
  static std::size_t host_memory(const StudyShape& study, std::size_t slots);

  /// Where the RSMs go, each by its slot.
  struct Tables {
    std::int32_t* ranks = nullptr;
    std::size_t stride = 0;
    std::size_t slots = 0;
    kernels::LevelRoom levels = {};  ///< Null unless wanted.
  };

  /// All the arguments outlive it.
  RsmRanker(const StudyShape& study, const Tables& tables, Room room, CardMatrices& matrices,
            Workspace& workspace, StageTimes& times);

  /// Queues the ranks of those models in each sample, all of one size, and gives their facts: both
  /// as [sample, model]. Throws InputError if a row is faulty, and NoRoom if sparse rows are too
  /// full for the card.
  std::vector<RowFacts> rank(std::span<const SampleRows* const> samples,
                             std::span<const std::size_t> models);

  /// Of the RSMs of the last rank(), by slot.
  std::span<const RsmRounding> roundings() const { return roundings_; }

  /// Queues the ranks and levels of some of those again, in float64. What was given to rank() must
  /// still be there. Throws as that does.
  void rank_again(std::size_t first_slot, std::span<const std::size_t> places);

  /// Queues one model's rows again, for other work. They last until the next call of any kind.
  kernels::RowSource send_again(const SampleRows& sample, std::size_t model);

 private:
  // The bytes that some items take.
  struct Needs {
    std::size_t rows = 0;
    std::size_t lasting = 0;
    std::size_t first_try = 0;
    std::size_t one_redo = 0;

    Needs() = default;
    Needs(BatchItem item, std::size_t words, std::size_t sort_bytes);
    Needs operator+(const Needs& other) const;
    Room room() const { return {rows, lasting + std::max(first_try, one_redo)}; }
  };

  void add(std::size_t slot, Precision least);
  void finish_batch();
  void rank_with_integers(IntegerLayout& layout);
  void rank_in_float64(std::span<const BatchItem> items, DeviceArena memory);
  template <class T>
  void write_levels(const kernels::Partition<T>& partition);
  template <class T>
  void rank_cells(const kernels::Partition<T>& partition);
  template <class T>
  void sort_the_rest(std::span<const kernels::Rsm<T>> rsms, kernels::Route first,
                     kernels::Route last, std::byte* spare);
  void fetch_plans();
  const kernels::RsmPlan& fetched(const kernels::RsmPlan* on_card) const {
    return plans_[on_card - items_[0].survey.plan];
  }
  const kernels::RsmPlan& plan_of(const BatchItem& item) const { return fetched(item.survey.plan); }
  [[noreturn]] void report_fault(const BatchItem& item) const;

  const StudyShape& study_;
  Tables tables_;
  CardMatrices& matrices_;
  Workspace& workspace_;
  StageTimes& times_;
  std::size_t sort_bytes_;
  std::span<std::byte> rows_memory_;
  std::span<std::byte> work_memory_;
  kernels::RsmPlan* plans_;  // Pinned.
  Uploader uploader_;
  RowSender sender_;

  std::span<const SampleRows* const> samples_;
  std::span<const std::size_t> models_;
  std::size_t words_ = 0;
  std::vector<RowFacts> facts_;
  std::vector<RsmRounding> roundings_;
  std::vector<BatchItem> items_;
  Needs needs_;
};

}  // namespace rsa::gpu
