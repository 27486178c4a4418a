#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "compare/engine.hpp"
#include "devices/device_choice.hpp"

namespace rsa {

struct WorkerLimits {
  std::size_t threads = 1;
  std::size_t memory = 0;   ///< Bytes of working buffers on the host.
  std::size_t samples = 1;  ///< No more engines are made than there are samples.
  bool time_gpu_stages = false;
};

/// The engines of a run, fed from one queue of samples. It adds any noise ceiling to their work.
class Workers {
 public:
  using Source = std::function<std::unique_ptr<SampleRows>(std::size_t sample)>;
  using Sink = std::function<void(std::size_t sample, const Comparison& comparison)>;

  /// Throws InputError unless `device` is auto, cpu, cuda or a list such as cuda:0,1 whose GPUs
  /// are there. Quick for "cpu" and "auto", so that it can run before the models are indexed.
  static void check_device(std::string_view device);

  /// Throws InputError as check_device does, or if one sample needs more memory than is allowed.
  /// A card without room for the study is skipped.
  Workers(std::string_view device, const StudyShape& shape, const WorkerLimits& limits);
  ~Workers();

  /// Before run(), once it is known how full the sparse rows are: keeps within the memory for that
  /// shape, with fewer threads if need be. Throws InputError if even one needs too much.
  void fit_to(const StudyShape& shape);

  const DeviceChoice& choice() const { return choice_; }
  std::string description() const { return choice_.describe(threads_); }

  /// Bytes of working buffers that the engines may come to hold on the host.
  std::size_t host_memory() const { return host_memory_; }

  /// Compares samples 0 to count - 1, begun in that order. `source` is called from many threads;
  /// `sink` from one at a time, as each sample ends. The first exception, theirs too, ends the run.
  void run(std::size_t count, const Source& source, const Sink& sink);

  StageTimes times() const;

 private:
  void start_cpu(const StudyShape& shape, const WorkerLimits& limits);
  void start_gpus(const StudyShape& shape, const WorkerLimits& limits);
  void add_threads_to_gpus();
  std::vector<std::size_t> run_round(std::span<const std::size_t> samples, const Source& source,
                                     const Sink& sink);

  StudyShape shape_;
  WorkerLimits limits_;
  DeviceChoice choice_;
  std::vector<std::unique_ptr<Engine>> engines_;
  std::size_t threads_ = 1;
  std::size_t host_memory_ = 0;
};

}  // namespace rsa
