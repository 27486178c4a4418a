#include "devices/cuda/gpu_engine.hpp"

#include <algorithm>
#include <numeric>
#include <optional>
#include <string>

#include "base/option_name.hpp"
#include "compare/bootstrap.hpp"
#include "devices/cuda/measurers.hpp"
#include "devices/cuda/resampler.hpp"
#include "devices/cuda/row_measurer.hpp"
#include "devices/cuda/rsm_ranker.hpp"
#include "devices/cuda/transfer.hpp"
#include "kernels/rank_sums.hpp"

namespace rsa::gpu {
namespace {

// Small samples are compared together until they have about as many cells as fill a large card.
std::size_t samples_to_fill_a_card(const StudyShape& study) {
  constexpr std::size_t kCells = std::size_t{4} << 20;
  constexpr std::size_t kMost = 64;
  if (study.resident() < study.models.size()) return 1;
  const std::size_t models = study.resident();
  const std::size_t each = models * std::max(cell_count(study.max_words), 4 * models);  // Or sums.
  return std::clamp<std::size_t>(kCells / each, 1, kMost);
}

// What an engine keeps on the card from the first RSM of its samples to their statistics.
struct Totals {
  Totals(const StudyShape& study, std::size_t samples, DeviceArena& memory)
      : tables{.stride = kernels::rank_stride(cell_count(study.max_words)),
               .slots = samples * study.resident()},
        sums(memory.take<kernels::SplitSum>(tables.slots * study.resident())) {
    tables.ranks = memory.take<std::int32_t>(tables.slots * tables.stride);
    const WantedStatistics& wanted = study.wanted;
    if (wanted.levels) tables.levels = levels.emplace(study, tables.slots, memory).room();
    if (wanted.go_word_by_word()) word_measurer.emplace(study, memory);
    if (wanted.permutations > 0) permuter.emplace(study, memory);
    if (wanted.replicates > 0) resampler.emplace(study, memory);
    if (wanted.concordance) concordance.emplace(study, memory);
  }

  RsmRanker::Tables tables;
  kernels::SplitSum* sums;
  std::optional<LevelSummer> levels;
  std::optional<WordMeasurer> word_measurer;
  std::optional<Permuter> permuter;
  std::optional<Resampler> resampler;
  std::optional<ConcordanceCounter> concordance;
};

struct EngineSize {
  EngineSize(const StudyShape& study, std::size_t most_samples, std::size_t batch_bytes)
      : samples(std::min(most_samples, samples_to_fill_a_card(study))),
        batch(RsmRanker::room_for(study, samples, batch_bytes)),
        rows(RowMeasurer::room_for(study, batch_bytes)),
        bytes(batch.total() + rows.total() +
              bytes_for([&](DeviceArena& memory) { return Totals(study, samples, memory); })) {}

  std::size_t samples;
  RsmRanker::Room batch;
  RowMeasurer::Room rows;
  std::size_t bytes;
};

class GpuEngine final : public Engine {
 public:
  GpuEngine(const StudyShape& shape, const EngineSize& size, std::shared_ptr<CardMatrices> matrices,
            const EngineOptions& options)
      : Engine(shape),
        samples_(size.samples),
        matrices_(std::move(matrices)),
        workspace_(options.device, options.time_stages),
        totals_(
            workspace_.place([&](DeviceArena& memory) { return Totals(shape, samples_, memory); })),
        sums_(reinterpret_cast<kernels::SplitSum*>(
            workspace_.pin(totals_.tables.slots * shape.resident() * sizeof(kernels::SplitSum)))),
        ranker_(study(), totals_.tables, size.batch, *matrices_, workspace_, times_),
        row_measurer_(study(), size.rows, workspace_) {}

  StageTimes times() const override { return times_; }

  std::size_t samples_at_once() const override { return samples_; }

  std::vector<Comparison> compare_together(std::span<const SampleRows* const> samples) override {
    const auto has_all = [](const SampleRows* sample) { return sample->models().empty(); };
    if (samples.size() == 1 || !std::ranges::all_of(samples, has_all)) {
      return Engine::compare_together(samples);
    }
    std::vector<std::size_t> all(study().models.size());
    std::iota(all.begin(), all.end(), 0);
    std::vector<Comparison> comparisons;
    for (auto first = samples.begin(); first != samples.end();) {
      const auto end = std::find_if(first, samples.end(), [&](const SampleRows* sample) {
        return sample->words() != (*first)->words();
      });
      std::ranges::move(compare_alike({first, end}, all), std::back_inserter(comparisons));
      first = end;
    }
    return comparisons;
  }

 private:
  Comparison compare_models(const SampleRows& sample,
                            std::span<const std::size_t> models) override {
    const SampleRows* const alone = &sample;
    return std::move(compare_alike({&alone, 1}, models)[0]);
  }

  std::vector<Comparison> compare_alike(std::span<const SampleRows* const> samples,
                                        std::span<const std::size_t> models) {
    workspace_.select();
    const std::vector<RowFacts> facts = ranker_.rank(samples, models);
    const std::size_t count = models.size();
    const auto cells = static_cast<std::uint32_t>(cell_count(samples[0]->words()));
    const kernels::RankTable table{.ranks = totals_.tables.ranks,
                                   .stride = totals_.tables.stride,
                                   .models = static_cast<std::uint32_t>(count),
                                   .cells = cells,
                                   .largest = cells,
                                   .sets = static_cast<std::uint32_t>(samples.size())};
    const std::span sums(sums_, samples.size() * count * count);
    workspace_.timed().queue(&StageTimes::pairs, [&](cudaStream_t stream) {
      clear(totals_.sums, sums.size(), stream);
      check(kernels::sum_rank_products(table, totals_.sums, stream), "summing ranks");
    });
    download(totals_.sums, sums, workspace_.stream());
    workspace_.timed().finish(times_);

    std::vector<Comparison> comparisons;
    for (std::size_t i = 0; i < samples.size(); ++i) {
      const std::span own = std::span(facts).subspan(i * count, count);
      Comparison& comparison = comparisons.emplace_back(
          kernels::join_sums(&sums[i * count * count], count), std::vector(own.begin(), own.end()));
      comparison.rank_angles =
          rank_angles(ranker_.roundings().subspan(i * count, count), samples[i]->words());
      const std::span<const std::size_t> covered = models.first(measured(models));
      comparison.statistics = statistics(i * count, covered, comparison.sums, *samples[i]);
      comparison.statistics.rows = row_statistics(*samples[i], covered);
    }
    return comparisons;
  }

  RowStatistics row_statistics(const SampleRows& sample, std::span<const std::size_t> models) {
    if (!study().wanted.go_by_rows()) return {};
    RowStatistics found = row_measurer_.measure(
        sample, models, [&](std::size_t model) { return ranker_.send_again(sample, model); });
    workspace_.timed().finish(times_);
    return found;
  }

  SampleStatistics statistics(std::size_t first_slot, std::span<const std::size_t> numbers,
                              const PairSums& sums, const SampleRows& sample) {
    const std::size_t models = numbers.size();
    const RsmRanker::Tables& tables = totals_.tables;
    const SampleRanks ranks{tables.ranks + first_slot * tables.stride, tables.stride, models,
                            sample.words()};
    cudaStream_t stream = workspace_.stream();
    Stopwatch watch;
    SampleStatistics statistics = further_statistics(
        study().wanted, ranks.words, ranker_.roundings().subspan(first_slot, models),
        {.permutation_hits =
             [&] {
               return totals_.permuter.value().count_hits(ranks, sums, sample.seed(), stream);
             },
         .bootstrap =
             [&](SampleStatistics& found) {
               Resampler& resampler = totals_.resampler.value();
               resampler.begin(ranks, stream);
               set_bootstrap_statistics(
                   sample, numbers, study().wanted, Resampler::at_once(study()),
                   [&](std::span<const DrawCount> counts) {
                     return resampler.sums(counts, stream);
                   },
                   found);
             },
         .levels =
             [&] { return totals_.levels.value().sums(first_slot, models, ranks.words, stream); },
         .concordance = [&] { return totals_.concordance.value().count(ranks, stream); },
         .word_by_word =
             [&](SampleStatistics& found) {
               totals_.word_measurer.value().set(ranks, found, stream);
             },
         .make_in_float64 =
             [&](std::span<const std::size_t> places) {
               times_.pairs += watch.lap();
               ranker_.rank_again(first_slot, places);
               workspace_.timed().finish(times_);
               watch.lap();
             }});
    times_.pairs += watch.lap();
    return statistics;
  }

  std::size_t samples_;
  std::shared_ptr<CardMatrices> matrices_;
  Workspace workspace_;
  Totals totals_;
  kernels::SplitSum* sums_;  // Pinned.
  StageTimes times_;
  RsmRanker ranker_;
  RowMeasurer row_measurer_;
};

}  // namespace

std::size_t host_memory(const StudyShape& study) {
  const std::size_t slots = samples_to_fill_a_card(study) * study.resident();
  return RsmRanker::host_memory(study, slots) + Resampler::host_memory(study) +
         slots * study.resident() * sizeof(kernels::SplitSum);
}

std::vector<std::unique_ptr<Engine>> make_engines(const StudyShape& study, std::size_t most,
                                                  const EngineOptions& options) {
  // With fewer, the card idles while rows are read. Large batches matter less.
  constexpr std::size_t kEnough = 4;
  const auto matrices = std::make_shared<CardMatrices>(study, options.device, options.cards);
  const std::size_t room = std::min(options.memory, room_on(options.device));
  StudyShape held = study;
  std::size_t samples = options.samples;
  std::size_t batch_bytes = options.batch_bytes;
  std::vector<std::unique_ptr<Engine>> engines;
  while (true) {
    const EngineSize size(held, samples, batch_bytes);
    const bool is_least = size.samples == 1 && batch_bytes == 0;
    const std::size_t fitting = std::min(most, room / size.bytes);
    try {
      while ((is_least || fitting >= std::min(most, kEnough)) && engines.size() < fitting) {
        engines.push_back(std::make_unique<GpuEngine>(held, size, matrices, options));
      }
    } catch (const OutOfMemory&) {  // NOLINT(bugprone-empty-catch): another process was quicker.
    }
    if (!engines.empty()) return engines;
    if (is_least && held.resident() <= 2) {
      throw no_room(options.device, "samples of " + std::to_string(study.max_words) + " words",
                    size.bytes, "lower " + option("sample_size"));
    }
    if (is_least) held.most_resident = std::max<std::size_t>(2, held.resident() * 3 / 4);
    samples = divide_up(size.samples, 2);
    batch_bytes = batch_bytes > 4 * kMiB ? batch_bytes / 2 : 0;
  }
}

}  // namespace rsa::gpu
