#pragma once

// What the steps of RowMeasurer share.

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "compare/sample_statistics.hpp"
#include "devices/cuda/transfer.hpp"
#include "devices/cuda/workspace.hpp"
#include "kernels/row_products.hpp"

namespace rsa::gpu {

/// A sample's centred rows in one model, on the card.
struct CentredModel {
  CentredModel(std::size_t place_in_sample, std::size_t dim, std::size_t word_count,
               const WantedStatistics& wanted, DeviceArena& memory)
      : place(place_in_sample),
        words(static_cast<std::uint32_t>(word_count)),
        rank(static_cast<std::uint32_t>(std::min(dim, word_count))),
        is_gram(dim > word_count),
        numbers(memory.take<double>(word_count * rank)) {
    if (wanted.take_components()) turned = memory.take<double>(word_count * rank);
    if (is_gram) {
      axes = numbers;
    } else if (wanted.canonical_means) {
      axes = memory.take<double>(std::size_t{rank} * rank);
    }
  }

  kernels::DenseRows<double> rows(std::uint32_t first = 0) const {
    return {numbers + std::size_t{first} * rank, words - first, rank};
  }

  std::size_t place;
  std::uint32_t words;
  std::uint32_t rank;  ///< At most.
  bool is_gram;        ///< It has more dimensions than words, so the numbers are its Gram matrix.
  double* numbers;     ///< words x rank.
  double* turned = nullptr;  ///< rank x words. At first, the rows' columns unless `is_gram`.
  double* axes = nullptr;    ///< rank x rank, for finding its components.
  double trace = 0;
};

/// A workspace's stream, with scratch memory that grows as steps need it.
class RowWork {
 public:
  RowWork(Workspace& workspace, std::size_t scratch_bytes)
      : workspace_(workspace), most_asked_(scratch_bytes) {
    workspace.enlarge(scratch_, scratch_bytes);
  }

  cudaStream_t stream() const { return workspace_.stream(); }
  /// The bytes of scratch that it has, or failed to get.
  std::size_t scratch_bytes() const { return most_asked_; }

  /// Gives what lay_out(DeviceArena&) makes of the scratch, which drops what was there.
  template <class LayOut>
  auto scratch(LayOut lay_out) {
    most_asked_ = std::max(most_asked_, bytes_for(lay_out));
    return workspace_.place(scratch_, lay_out);
  }

  /// Times launch(stream), which gives a status.
  template <class Launch>
  void queue(TimedStream::Stage stage, Launch launch) {
    workspace_.timed().queue(stage, [&](cudaStream_t on) { check(launch(on), "measuring rows"); });
  }

  /// Likewise of launch(jobs, further..., stream), unless there are no jobs.
  template <class Job, class Launch, class... Further>
  void run(TimedStream::Stage stage, Launch launch, const std::vector<Job>& jobs,
           const Further&... further) {
    constexpr std::size_t kLeastBytes = 64 << 10;
    if (jobs.empty()) return;
    workspace_.enlarge(jobs_, std::max(kLeastBytes, jobs.size() * sizeof(Job)));
    auto* const on_card = reinterpret_cast<Job*>(jobs_.data());
    upload(jobs.data(), jobs.size(), on_card, stream());
    queue(stage, [&](cudaStream_t on) { return launch({jobs, on_card}, further..., on); });
  }

  /// The squared lengths of each job's rows. Takes the scratch.
  std::vector<std::vector<double>> squares(std::vector<kernels::RowSquares> jobs);

 private:
  Workspace& workspace_;
  std::size_t most_asked_;
  std::span<std::byte> scratch_;
  std::span<std::byte> jobs_;
};

}  // namespace rsa::gpu
