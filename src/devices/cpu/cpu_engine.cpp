#include "devices/cpu/cpu_engine.hpp"

#include <algorithm>
#include <numeric>
#include <type_traits>
#include <utility>

#include "base/parallel.hpp"
#include "base/scratch_pool.hpp"
#include "compare/bootstrap.hpp"
#include "compare/concordance.hpp"
#include "compare/further_statistics.hpp"
#include "devices/cpu/cell_checks.hpp"
#include "devices/cpu/permuted_sums.hpp"
#include "devices/cpu/rank_sums.hpp"
#include "devices/cpu/ranker.hpp"
#include "devices/cpu/resampler.hpp"
#include "devices/cpu/row_statistics.hpp"
#include "devices/cpu/rsm_builder.hpp"
#include "devices/cpu/rsm_quantiser.hpp"
#include "devices/cpu/word_statistics.hpp"

namespace rsa::cpu {
namespace {

// Takes one model's vectors to ranks.
class ModelRanker {
 public:
  void load(const SampleRows& sample, std::size_t model, ModelShape shape, StageTimes& times) {
    rows_.load(sample, model, shape, times);
  }
  RowFacts facts() const { return rows_.facts(); }

  // In float32 if that serves rho. Calls `use` with the cells that were ranked, their operands, and
  // what is known of their rounding.
  template <class Use>
  void rank(std::span<std::int32_t> ranks, StageTimes& times, Use use) {
    if (float32_may_serve(rows_)) {
      Stopwatch watch;
      const std::span<const float> cells = floats_.build(rows_, memory_);
      times.product += watch.lap();
      const Operands<float>& operands = floats_.operands();
      const Crowding crowding =
          ranker_.rank(cells, ranks, operands.reach(), operands.rule().exact_value());
      times.rank += watch.lap();
      if (crowding.is_harmless(cells.size())) {
        return use(cells, operands, RsmRounding{.is_float32 = true, .crowding = crowding});
      }
    }
    rank_in_float64(ranks, times, use);
  }

  template <class Use>
  void rank_in_float64(std::span<std::int32_t> ranks, StageTimes& times, Use use) {
    ++times.float64_rsms;
    Stopwatch watch;
    const std::span<const double> cells = doubles_.build(rows_, memory_);
    times.product += watch.lap();
    ranker_.rank(cells, ranks);
    times.rank += watch.lap();
    use(cells, doubles_.operands(), RsmRounding{});
  }

 private:
  DistinctRows rows_;
  RsmMemory memory_;
  RsmBuilder<float> floats_;
  RsmBuilder<double> doubles_;
  Ranker ranker_;
};

using RankerPool = ScratchPool<ModelRanker>;

class CpuEngine final : public Engine {
 public:
  CpuEngine(const StudyShape& study, std::shared_ptr<RankerPool> rankers,
            std::shared_ptr<Resampler::Memory> resampling)
      : Engine(study), rankers_(std::move(rankers)), resampling_(std::move(resampling)) {}

  StageTimes times() const override { return times_; }

 private:
  // A sample's models, each by its place among them.
  struct Held {
    const SampleRows& sample;
    std::span<const std::size_t> models;
    std::size_t stride;
    std::span<std::int32_t> ranks;
    std::vector<RowFacts> facts;
    std::vector<RsmRounding> roundings;
  };

  Comparison compare_models(const SampleRows& sample,
                            std::span<const std::size_t> models) override {
    const std::size_t cells = cell_count(sample.words());
    const std::size_t stride = rank_stride(cells);
    Held held{sample,
              models,
              stride,
              ranks_.take<std::int32_t>(models.size() * stride),
              std::vector<RowFacts>(models.size()),
              std::vector<RsmRounding>(models.size())};
    quantiser_.begin(study().wanted.levels ? measured(models) : 0, sample.words());
    std::vector<std::size_t> all(models.size());
    std::iota(all.begin(), all.end(), 0);
    make_rsms(held, all, Precision::float32);
    times_.rsms += models.size();

    Stopwatch watch;
    Comparison comparison{.sums = sum_rank_products(held.ranks.data(), models.size(), cells),
                          .rows = held.facts,
                          .rank_angles = rank_angles(held.roundings, sample.words())};
    const WantedStatistics& wanted = study().wanted;
    const SampleRanks ranks{held.ranks.data(), stride, measured(models), sample.words()};
    comparison.statistics = further_statistics(
        wanted, ranks.words, std::span(held.roundings).first(ranks.models),
        {.permutation_hits =
             [&] {
               return count_permutation_hits(ranks, comparison.sums, sample.seed(),
                                             wanted.permutations);
             },
         .bootstrap =
             [&](SampleStatistics& found) {
               const Resampler resampler(sample, ranks, *resampling_);
               set_bootstrap_statistics(
                   sample, models.first(ranks.models), wanted, Resampler::at_once(study()),
                   [&](std::span<const DrawCount> counts) { return resampler.sums(counts); },
                   found);
             },
         .levels = [&] { return quantiser_.sums(); },
         .concordance = [&] { return count_concordance(ranks, parallel_for); },
         .word_by_word =
             [&](SampleStatistics& found) { set_word_statistics(ranks, wanted, found); },
         .make_in_float64 =
             [&](std::span<const std::size_t> places) {
               times_.pairs += watch.lap();
               make_rsms(held, places, Precision::float64);
               watch.lap();
             }});
    comparison.statistics.rows =
        row_statistics(sample, study(), models.first(ranks.models), ranks_);
    times_.pairs += watch.lap();
    return comparison;
  }

  void make_rsms(Held& held, std::span<const std::size_t> places, Precision least) {
    const std::size_t cells = cell_count(held.sample.words());
    std::vector<StageTimes> times(places.size());
    parallel_for(places.size(), [&](std::size_t i) {
      const std::size_t place = places[i];
      const std::size_t model = held.models[place];
      const std::span<std::int32_t> own = held.ranks.subspan(place * held.stride, held.stride);
      std::fill_n(&own[cells], held.stride - cells, 0);
      const auto keep = [&](auto values, const auto& operands, RsmRounding rounding) {
        Stopwatch watch;
        if (place < measured(held.models)) measure_cells(place, values, operands, rounding);
        held.roundings[place] = rounding;
        times[i].pairs += watch.lap();
      };
      rankers_->with_one([&](ModelRanker& ranker) {
        ranker.load(held.sample, model, study().models[model], times[i]);
        held.facts[place] = ranker.facts();
        least == Precision::float32 ? ranker.rank(own.first(cells), times[i], keep)
                                    : ranker.rank_in_float64(own.first(cells), times[i], keep);
      });
    });
    for (const StageTimes& part : times) times_ += part;
  }

  // All that the further statistics need of an RSM's cells, which only its ranks outlast.
  template <class T>
  void measure_cells(std::size_t place, std::span<const T> cells, const Operands<T>& operands,
                     RsmRounding& rounding) {
    const WantedStatistics& wanted = study().wanted;
    if (wanted.levels) {
      [[maybe_unused]] const LevelScale scale = quantiser_.add(place, cells, operands);
      if constexpr (std::is_same_v<T, float>) {
        rounding.squared_level_error = squared_level_error(cells, operands, scale);
      }
    }
    if constexpr (std::is_same_v<T, float>) {
      if (const std::size_t neighbours = neighbours_to_check(wanted); neighbours > 0) {
        rounding.has_close_call = has_close_call(cells, operands, neighbours);
      }
    }
  }

  std::shared_ptr<RankerPool> rankers_;
  std::shared_ptr<Resampler::Memory> resampling_;
  Buffer ranks_;
  RsmQuantiser quantiser_;
  StageTimes times_;
};

}  // namespace

MemoryNeeds memory_needs(const StudyShape& study) {
  const std::size_t cells = cell_count(study.max_words);
  const WantedStatistics& wanted = study.wanted;
  const std::size_t models = study.models.size();
  // The further statistics are taken one after another.
  const std::size_t measuring =
      std::max({wanted.concordance ? concordance_memory(cells) : 0,
                wanted.go_word_by_word() ? word_statistics_memory(models, study.max_words) : 0,
                close_call_memory(study.max_words, neighbours_to_check(wanted)),
                wanted.permutations > 0 ? permutations_memory(study.max_words) : 0});
  const MemoryNeeds rows = row_memory(study);
  return {.per_model = (wanted.levels ? 2 : 1) * rank_stride(cells) * sizeof(std::int32_t) +
                       Resampler::memory_per_model(study) + rows.per_model,
          .per_thread = DistinctRows::memory(study) + RsmMemory::bound(study) +
                        Ranker::memory(cells) + measuring + Resampler::memory_per_thread(study) +
                        rows.per_thread};
}

std::vector<std::unique_ptr<Engine>> make_engines(const StudyShape& study, std::size_t count) {
  const auto rankers = std::make_shared<RankerPool>();
  const auto resampling = std::make_shared<Resampler::Memory>();
  std::vector<std::unique_ptr<Engine>> engines(count);
  for (auto& engine : engines) engine = std::make_unique<CpuEngine>(study, rankers, resampling);
  return engines;
}

}  // namespace rsa::cpu
