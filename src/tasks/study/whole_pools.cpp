#include "tasks/study/whole_pools.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "base/constants.hpp"
#include "base/input_error.hpp"
#include "base/memory_budget.hpp"
#include "base/option_name.hpp"
#include "base/utf8.hpp"
#include "base/wording.hpp"
#include "tasks/study/method.hpp"

namespace rsa {
namespace {

// Well above what any pool of that shape needs: a survey, and for each model its bins, a tile and
// four blocks in which every number is stored twice in float64, with its column.
std::size_t ample_memory(const StudyShape& shape, const whole::Grid& grid) {
  constexpr std::size_t kPerNumber = 2 * (sizeof(double) + sizeof(std::uint32_t));
  const std::size_t block = grid.block_words;
  std::size_t survey = 0;
  std::size_t bytes = 0;
  for (const ModelShape& model : shape.models) {
    survey = std::max(survey, whole::PoolModel::scratch_memory(model, shape.max_words));
    const std::size_t dim = is_given(model.geometry) ? 0 : model.dim;
    bytes += 16 * kMiB + shape.max_words * sizeof(double) + block * (4 * dim + block) * kPerNumber;
  }
  return survey + bytes;
}

}  // namespace

WholePools::WholePools(const Result& study, const PlannedRows& rows, Checkpoint* checkpoint,
                       std::shared_ptr<const whole::TileDevice> device, whole::Settings settings,
                       Observer& observer)
    : study_(study),
      rows_(rows),
      checkpoint_(checkpoint),
      device_(std::move(device)),
      settings_(std::move(settings)),
      observer_(observer) {}

// Only a survey tells a pool's need, so a pool is surveyed twice unless memory is plainly ample.
void WholePools::require_memory(const Samples& first) {
  std::vector<const Samples*> tight;
  for (const BucketResult& bucket : study_.buckets) {
    const Samples& pool = bucket.samples;
    if (&pool < &first || pool.count() == 0) continue;
    if (ample_memory(rows_.shape(pool.sample_size), device_->grid()) > settings_.memory)
      tight.push_back(&pool);
  }
  // The first pool checks its own need as it begins.
  if (tight.empty() || tight.back() == &first) return;
  std::size_t most = 0;
  const Samples* neediest = tight.front();
  for (const Samples* pool : tight) {
    const std::unique_ptr<SampleRows> rows = rows_.sample(pool->word_ids, 0);
    // With one thread and one block, what it takes is the least that it needs.
    const std::size_t need =
        whole::PoolComparison(*rows, rows_.shape(rows->words()), device_,
                              {.name = pool->bucket, .most_held = 1}, observer_)
            .host_memory();
    if (need > most) neediest = pool;
    most = std::max(most, need);
  }
  MemoryBudget(settings_.memory)
      .require(most, fmt::format("{} on bucket {}", option("whole"), in_quotes(neediest->bucket)),
               "list fewer models");
}

whole::PoolComparison WholePools::begin(const Samples& pool, std::size_t number,
                                        const SampleRows& rows) {
  if (!std::exchange(has_checked_memory_, true)) require_memory(pool);
  settings_.name = pool.bucket;
  whole::PoolComparison comparison(rows, rows_.shape(rows.words()), device_, settings_, observer_);
  const whole::PoolTotals& totals = comparison.totals();
  const std::size_t state_bytes = totals.state().size();
  host_memory_ = std::max(host_memory_, comparison.host_memory());
  tile_bytes_ =
      std::max(tile_bytes_, 2 * state_bytes);  // The old file stays until the new is whole.

  std::vector<std::string> wide;
  for (std::size_t model = 0; model < study_.models.size(); ++model) {
    if (!comparison.models()[model].is_float32()) wide.push_back(study_.models[model]);
  }
  observer_.note(fmt::format("Bucket {}: {} pairs of words in {}{}{}", in_quotes(pool.bucket),
                             cell_count(rows.words()), counted(totals.tiles_per_pass(), "tile"),
                             wide.empty() ? "" : "; in float64: ", printable(comma_list(wide))));
  if (checkpoint_ != nullptr &&
      checkpoint_->resume_tiles(number, state_bytes,
                                [&](std::string_view state) { return comparison.resume(state); })) {
    observer_.note(fmt::format("Resuming: kept {} of the {} tiles of both passes from {}",
                               totals.tiles_done(0) + totals.tiles_done(1),
                               2 * totals.tiles_per_pass(), checkpoint_->tiles_path().string()));
  }
  return comparison;
}

Outcome WholePools::compare(const Samples& pool, std::size_t number, Doubts& doubts) {
  const std::unique_ptr<SampleRows> rows = rows_.sample(pool.word_ids, 0);
  whole::PoolComparison::Save save;
  if (checkpoint_ != nullptr) {
    save = [&](std::string_view state) { checkpoint_->save_tiles(number, state); };
  }
  const auto [comparison, bounds] = begin(pool, number, *rows).run(save);
  doubts.look_at_measures(pool, comparison, pool.sample_size);
  return {number, values_of(study_, comparison, rows->words(), bounds), comparison.rows};
}

void WholePools::check(const Samples& pool, std::size_t number) {
  begin(pool, number, *rows_.sample(pool.word_ids, 0));
}

void warn_of_wide_bounds(const Result& study, Observer& observer) {
  constexpr double kPromised = 1e-4;
  const std::size_t models = study.models.size();
  for (const BucketResult& bucket : study.buckets) {
    const std::vector<double>& bounds = bucket.spearman_bound;
    const auto widest = std::ranges::max_element(
        bounds, {}, [](double bound) { return std::isnan(bound) ? 0 : bound; });
    if (widest == bounds.end() || !(*widest > kPromised)) continue;
    const auto pair = static_cast<std::size_t>(widest - bounds.begin());
    observer.warning(fmt::format(
        "in bucket {}, rho of {} and {} may be up to {:.2e} from its exact value\n"
        "  too many similarities fell in one bin, or clusters lie too far apart for float64; "
        "spearman_bound has each pair's figure",
        in_quotes(bucket.samples.bucket), in_quotes(study.models[pair / models]),
        in_quotes(study.models[pair % models]), *widest));
  }
}

}  // namespace rsa
