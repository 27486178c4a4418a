#include "gpu/gpu_engine.hpp"

#include <algorithm>
#include <string>

#include "gpu/float32_ranker.hpp"
#include "gpu/float64_ranker.hpp"
#include "gpu/multiplier.hpp"
#include "kernels/rank_sums.hpp"
#include "rsa/error.hpp"

namespace rsa::gpu {
namespace {

// All that comes down from the device for a sample, in one piece.
struct Totals {
  Totals(const StudyShape& study, Carver& memory) {
    const std::size_t before = memory.bytes();
    sums = memory.take<kernels::SplitSum>(study.models.size() * study.models.size());
    crowding = memory.take<kernels::CrowdingSums>(study.models.size());
    bytes = memory.bytes() - before;
  }

  kernels::SplitSum* sums = nullptr;
  kernels::CrowdingSums* crowding = nullptr;
  std::size_t bytes = 0;
};

// All that an engine keeps on the device, cut from one allocation.
struct DeviceLayout {
  DeviceLayout(const StudyShape& study, Carver&& device)
      : multiplier(study, device),
        float32(study, device),
        float64(study, device),
        stride(divide_up(cell_count(study.max_words), 32) * 32),
        ranks(device.take<std::int32_t>(study.models.size() * stride)),
        totals(study, device),
        bytes(device.bytes()) {}

  Multiplier::Memory multiplier;
  Float32Ranker float32;
  Float64Ranker float64;
  std::size_t stride;
  std::int32_t* ranks;
  Totals totals;
  std::size_t bytes;
};

Totals totals_in(const StudyShape& study, std::byte* block) {
  Carver memory(block);
  return {study, memory};
}

class GpuEngine final : public Engine {
 public:
  GpuEngine(const StudyShape& study, std::size_t device_bytes, const EngineOptions& options)
      : models_(study.models),
        device_(options.device),
        device_memory_(allocate_on_device(device_bytes)),
        on_device_(study, Carver(device_memory_.get())),
        pinned_(allocate_pinned(on_device_.totals.bytes)),
        totals_(totals_in(study, pinned_.get())),
        stream_(options.time_stages),
        multiplier_(study, on_device_.multiplier, stream_) {}

  // After an exception, queued work may still use the memory that is about to be freed.
  ~GpuEngine() override {
    cudaSetDevice(device_);
    cudaStreamSynchronize(stream_.get());
  }

  Comparison compare(const SampleRows& sample) override {
    check(cudaSetDevice(device_), "being selected");
    const std::size_t cells = cell_count(sample.words());
    std::vector<RowFacts> facts;
    on_device_.float32.clear();
    clear_totals();
    for (std::size_t model = 0; model < models_.size(); ++model) {
      rows_.load(sample, model, models_[model], times_);
      facts.push_back(rows_.facts());
      if (float32_may_serve(rows_)) {
        rank_in_float32(model);
      } else {
        rank_in_float64(model);
      }
    }
    times_.rsms += models_.size();
    on_device_.float32.flush(stream_);
    fetch_totals(cells);

    const std::size_t settled = times_.float64_rsms;
    for (std::size_t model = 0; model < models_.size(); ++model) {
      if (crowding(model).is_harmless(cells)) continue;
      rows_.load(sample, model, models_[model], times_);
      rank_in_float64(model);
    }
    if (times_.float64_rsms > settled) {
      clear_totals();
      fetch_totals(cells);
    }
    return {kernels::join_sums(totals_.sums, models_.size()), std::move(facts)};
  }

  StageTimes times() const override { return times_; }

 private:
  std::int32_t* ranks(std::size_t model) const {
    return on_device_.ranks + model * on_device_.stride;
  }

  template <class T>
  DeviceRsm<T> multiply(Operands<T>& operands) {
    Stopwatch watch;
    operands.choose(rows_);
    times_.prepare += watch.lap();
    return multiplier_.multiply(operands);
  }

  void rank_in_float32(std::size_t model) {
    const DeviceRsm<float> rsm = multiply(floats_);
    on_device_.float32.add(rsm,
                           {.ranks = ranks(model),
                            .crowding = on_device_.totals.crowding + model,
                            .reach = floats_.reach(),
                            .exact = floats_.rule().zero_cosine()},
                           stream_);
  }

  void rank_in_float64(std::size_t model) {
    ++times_.float64_rsms;
    on_device_.float64.rank(multiply(doubles_), ranks(model), stream_);
  }

  void clear_totals() {
    check(cudaMemsetAsync(on_device_.totals.sums, 0, totals_.bytes, stream_.get()),
          "clearing the sums");
  }

  void fetch_totals(std::size_t cells) {
    const kernels::RankTable table{on_device_.ranks, on_device_.stride,
                                   static_cast<std::uint32_t>(models_.size()),
                                   static_cast<std::uint32_t>(cells)};
    stream_.queue(&StageTimes::pairs, [&](cudaStream_t stream) {
      check(kernels::sum_rank_products(table, on_device_.totals.sums, stream), "summing ranks");
      check(cudaMemcpyAsync(totals_.sums, on_device_.totals.sums, totals_.bytes,
                            cudaMemcpyDeviceToHost, stream),
            "sending the sums");
    });
    stream_.finish(times_);
  }

  Crowding crowding(std::size_t model) const {
    const kernels::CrowdingSums& sums = totals_.crowding[model];
    return {.mean = static_cast<double>(sums.others) / kCrowdingProbes,
            .mean_square = static_cast<double>(sums.squares) / kCrowdingProbes};
  }

  std::vector<ModelShape> models_;
  int device_;
  DeviceMemory device_memory_;
  DeviceLayout on_device_;
  PinnedMemory pinned_;
  Totals totals_;
  TimedStream stream_;
  Multiplier multiplier_;
  DistinctRows rows_;
  Operands<float> floats_;
  Operands<double> doubles_;
  StageTimes times_;
};

}  // namespace

std::size_t host_memory(const StudyShape& study) {
  return DistinctRows::memory(study) + Multiplier::pinned_memory(study) +
         totals_in(study, nullptr).bytes;
}

std::vector<std::unique_ptr<Engine>> make_engines(const StudyShape& study, std::size_t most,
                                                  const EngineOptions& options) {
  constexpr std::size_t kMiB = std::size_t{1} << 20;
  check(cudaSetDevice(options.device), "being selected");
  const std::size_t needed = DeviceLayout(study, Carver()).bytes;
  std::size_t free = 0;
  std::size_t total = 0;
  check(cudaMemGetInfo(&free, &total), "reporting its memory");
  if (needed > free) {
    throw RunError("one sample needs " + std::to_string(divide_up(needed, kMiB)) +
                   "M of GPU memory, but GPU " + std::to_string(options.device) + " has " +
                   std::to_string(free / kMiB) +
                   "M free\n  use a smaller --sample-size, fewer models, or --device cpu");
  }
  // cuBLAS takes memory of its own for each engine, and kernels take some as they are loaded.
  const std::size_t fitting = (free - free / 8) / (needed + 64 * kMiB);
  std::vector<std::unique_ptr<Engine>> engines(std::clamp<std::size_t>(fitting, 1, most));
  for (auto& engine : engines) engine = std::make_unique<GpuEngine>(study, needed, options);
  return engines;
}

}  // namespace rsa::gpu
