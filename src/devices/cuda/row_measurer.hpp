#pragma once

#include <cstddef>
#include <functional>
#include <span>
#include <vector>

#include "compare/engine.hpp"
#include "devices/cuda/row_work.hpp"
#include "kernels/centred_rows.hpp"

namespace rsa::gpu {

/// Gives RowStatistics in float64. A pair's bits depend on its two models' rows alone.
class RowMeasurer {
 public:
  /// Bytes on the card: for what lasts through a sample, and for each step's scratch.
  struct Room {
    std::size_t models = 0;
    std::size_t scratch = 0;

    std::size_t total() const { return models + scratch; }
  };

  /// Pairs are taken in batches of about `most` bytes, or singly. Zero if the study wants none.
  static Room room_for(const StudyShape& study, std::size_t most);

  /// Queues the sending of a model's rows, which are known to be sound. They last until the next.
  using Send = std::function<kernels::RowSource(std::size_t model)>;

  /// The study and the workspace outlive it.
  RowMeasurer(const StudyShape& study, Room room, Workspace& workspace);

  /// Waits for the card. Throws NoRoom if sparse rows are too full for it.
  RowStatistics measure(const SampleRows& sample, std::span<const std::size_t> models,
                        const Send& send);

 private:
  RowStatistics measure_in_room(const SampleRows& sample, std::span<const std::size_t> models,
                                const Send& send);
  void take_common_columns(kernels::Centring& job);
  void centre(const kernels::RowSource& source, bool is_sparse, const CentredModel& model);
  std::vector<double> hollow_sums(const SampleRows& sample, std::span<const CentredModel> models,
                                  std::span<const std::vector<double>> squares);

  const StudyShape& study_;
  Workspace& workspace_;
  std::span<std::byte> models_memory_;
  std::span<std::byte> uses_memory_;
  RowWork work_;
};

}  // namespace rsa::gpu
