#include "devices/workers.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <atomic>
#include <iterator>
#include <mutex>
#include <numeric>

#include "base/memory_budget.hpp"
#include "base/option_name.hpp"
#include "base/parallel.hpp"
#include "compare/bootstrap.hpp"
#include "compare/cells.hpp"
#include "devices/cpu/cpu_engine.hpp"
#include "devices/cpu/noise_ceiling.hpp"
#include "devices/cuda/gpu_engine.hpp"

namespace rsa {
namespace {

// More engines than this only wait for one another on the card.
constexpr std::size_t kMostEnginesPerGpu = 16;

MemoryBudget budget_with_room(std::size_t needed, const StudyShape& shape,
                              const WorkerLimits& limits) {
  const MemoryBudget budget(limits.memory);
  budget.require(needed, fmt::format("samples of {} words", shape.max_words),
                 "a smaller " + option("sample_size"));
  return budget;
}

cpu::CeilingMemory memory_beside_engines(const StudyShape& shape) {
  cpu::CeilingMemory needs = cpu::ceiling_memory(shape);
  needs.per_sample += bootstrap_statistics_memory(shape.wanted, shape.models.size());
  return needs;
}

// On the host, each with a thread of its own.
std::size_t gpu_engines_fitting(const StudyShape& shape, const WorkerLimits& limits) {
  const cpu::CeilingMemory further = memory_beside_engines(shape);
  const std::size_t each = gpu::host_memory(shape) + further.per_sample + further.per_thread;
  return budget_with_room(each, shape, limits).fitting(each);
}

std::vector<Comparison> compare(Engine& engine, const StudyShape& shape,
                                std::span<const std::size_t> samples,
                                const Workers::Source& source) {
  std::vector<std::unique_ptr<SampleRows>> owners(samples.size());
  std::vector<const SampleRows*> rows(samples.size());
  for (std::size_t i = 0; i < samples.size(); ++i) {
    owners[i] = source(samples[i]);
    rows[i] = owners[i].get();
  }
  std::vector<Comparison> comparisons = engine.compare_together(rows);
  for (std::size_t i = 0; i < samples.size(); ++i) {
    comparisons[i].statistics.noise_ceiling = cpu::noise_ceiling(*rows[i], shape);
  }
  return comparisons;
}

}  // namespace

void Workers::check_device(std::string_view device) {
  if (device != "auto") choose_device(device);
}

Workers::Workers(std::string_view device, const StudyShape& shape, const WorkerLimits& limits)
    : shape_(shape), limits_(limits), choice_(choose_device(device, shape.models)) {
  if (!choice_.gpus.empty()) start_gpus(shape, limits);
  if (choice_.gpus.empty()) start_cpu(shape, limits);
}

Workers::~Workers() = default;

void Workers::fit_to(const StudyShape& shape) {
  shape_ = shape;
  if (choice_.gpus.empty()) return start_cpu(shape, limits_);
  // A card's share grows by itself.
  engines_.resize(std::min(engines_.size(), gpu_engines_fitting(shape, limits_)));
  add_threads_to_gpus();
}

void Workers::start_cpu(const StudyShape& shape, const WorkerLimits& limits) {
  const cpu::MemoryNeeds ranking = cpu::memory_needs(shape);
  const cpu::CeilingMemory further = memory_beside_engines(shape);
  const std::size_t per_model = ranking.per_model;
  const std::size_t per_thread = ranking.per_thread + further.per_thread;
  const MemoryBudget budget =
      budget_with_room(2 * per_model + further.per_sample + per_thread, shape, limits);
  StudyShape held = shape;
  if (const std::size_t room = budget.beside(further.per_sample + per_thread).fitting(per_model);
      room < shape.models.size()) {
    // Blocks of models repeat work, so further threads get no more than half of what is left.
    held.most_resident = limits.threads > 1 ? std::max<std::size_t>(2, room / 2) : room;
  }
  const std::size_t per_engine = held.resident() * per_model + further.per_sample;
  threads_ = budget.beside(per_engine).fitting(per_thread, limits.threads);
  // Threads share a sample's models. Further samples are begun only to keep them all busy.
  const std::size_t useful = std::min(threads_, divide_up(8 * threads_, held.resident()));
  const std::size_t fitting = budget.beside(threads_ * per_thread).fitting(per_engine);
  engines_ = cpu::make_engines(held, std::min({useful, fitting, limits.samples}));
  host_memory_ = engines_.size() * per_engine + threads_ * per_thread;
}

void Workers::start_gpus(const StudyShape& shape, const WorkerLimits& limits) {
  const std::vector<int> gpus = choice_.gpus;
  const std::size_t wanted = std::min(
      {std::max(limits.threads, gpus.size()), gpu_engines_fitting(shape, limits), limits.samples});
  for (std::size_t i = 0; i < gpus.size() && engines_.size() < wanted; ++i) {
    const std::size_t share = divide_up(wanted - engines_.size(), gpus.size() - i);
    try {
      std::ranges::move(gpu::make_engines(shape, std::min(share, kMostEnginesPerGpu),
                                          {.device = gpus[i],
                                           .time_stages = limits.time_gpu_stages,
                                           .samples = divide_up(limits.samples, wanted),
                                           .cards = std::min(gpus.size(), wanted)}),
                        std::back_inserter(engines_));
    } catch (const gpu::NoRoom& error) {
      choice_.skip(gpus[i], error.what());
    }
  }
  add_threads_to_gpus();
}

void Workers::add_threads_to_gpus() {
  const cpu::CeilingMemory further = memory_beside_engines(shape_);
  const std::size_t held = engines_.size() * (gpu::host_memory(shape_) + further.per_sample);
  threads_ = std::max(limits_.threads, engines_.size());
  if (further.per_thread > 0) {
    threads_ = MemoryBudget(limits_.memory).beside(held).fitting(further.per_thread, threads_);
  }
  host_memory_ = held + threads_ * further.per_thread;
}

void Workers::run(std::size_t count, const Source& source, const Sink& sink) {
  std::vector<std::size_t> left(count);
  std::iota(left.begin(), left.end(), 0);
  while (!left.empty()) left = run_round(left, source, sink);
}

// An engine that runs out of room on its card gives up its samples and, unless it is the last, its
// memory.
std::vector<std::size_t> Workers::run_round(std::span<const std::size_t> samples,
                                            const Source& source, const Sink& sink) {
  std::atomic<std::size_t> next = 0;
  std::mutex mutex;
  std::vector<std::size_t> left;
  std::size_t working = engines_.size();
  const auto serve = [&](std::unique_ptr<Engine>& engine) {
    const std::size_t at_once = engine->samples_at_once();
    for (std::size_t first = 0; (first = next.fetch_add(at_once)) < samples.size();) {
      const auto taken = samples.subspan(first, std::min(at_once, samples.size() - first));
      try {
        const std::vector<Comparison> comparisons = compare(*engine, shape_, taken, source);
        const std::scoped_lock lock(mutex);
        for (std::size_t i = 0; i < taken.size(); ++i) sink(taken[i], comparisons[i]);
      } catch (const gpu::NoRoom&) {
        if (engines_.size() == 1) throw;
        const std::scoped_lock lock(mutex);
        left.insert(left.end(), taken.begin(), taken.end());
        if (--working > 0) engine.reset();
        return;
      }
    }
  };
  with_threads(threads_, [&] {
    parallel_for(engines_.size(), [&](std::size_t engine) {
      try {
        serve(engines_[engine]);
      } catch (...) {
        next = samples.size();
        throw;
      }
    });
  });
  std::erase(engines_, nullptr);
  std::ranges::copy(samples.subspan(std::min(next.load(), samples.size())),
                    std::back_inserter(left));
  return left;
}

StageTimes Workers::times() const {
  StageTimes total;
  for (const auto& engine : engines_) {
    if (engine) total += engine->times();
  }
  return total;
}

}  // namespace rsa
