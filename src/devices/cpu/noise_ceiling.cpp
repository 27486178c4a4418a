#include "devices/cpu/noise_ceiling.hpp"

#include <algorithm>
#include <numeric>

#include "base/parallel.hpp"
#include "devices/cpu/rank_sums.hpp"
#include "devices/cpu/ranker.hpp"
#include "devices/cpu/rsm_builder.hpp"

namespace rsa::cpu {
namespace {

using Ranks = std::vector<std::int32_t>;

Ranks ranks_of(std::span<const double> cells) {
  Ranks ranks(rank_stride(cells.size()));
  Ranker().rank(cells, std::span(ranks).first(cells.size()));
  return ranks;
}

Ranks ranks_of(const SampleRows& sample, std::size_t model, const ModelShape& shape) {
  StageTimes untold;
  DistinctRows rows;
  rows.load(sample, model, shape, untold);
  RsmMemory memory;
  return ranks_of(RsmBuilder<double>().build(rows, memory));
}

double rho_of(const Ranks& a, const Ranks& b, std::size_t cells) {
  Ranks both = a;
  both.insert(both.end(), b.begin(), b.end());
  return sum_rank_products(both.data(), 2, cells).spearman()[1];
}

}  // namespace

std::vector<double> noise_ceiling(const SampleRows& sample, const StudyShape& study) {
  const std::vector<std::size_t>& target = study.wanted.target;
  if (target.size() < 2 || !sample.has_model(target.front())) return {};
  const std::size_t cells = cell_count(sample.words());
  std::vector<Ranks> members(target.size());
  parallel_for(target.size(), [&](std::size_t i) {
    sample.heed_stop();
    members[i] = ranks_of(sample, target[i], study.models[target[i]]);
  });
  std::vector<double> pooled(cells);  // Whole numbers, so their ties are exact.
  for (const Ranks& own : members) {
    std::ranges::transform(pooled, own, pooled.begin(), std::plus());
  }
  const Ranks of_all = ranks_of(pooled);

  std::vector<double> lower(target.size());
  std::vector<double> upper(target.size());
  parallel_for(target.size(), [&](std::size_t i) {
    sample.heed_stop();
    std::vector<double> others(cells);
    std::ranges::transform(pooled, members[i], others.begin(), std::minus());
    lower[i] = rho_of(members[i], ranks_of(others), cells);
    upper[i] = rho_of(members[i], of_all, cells);
  });
  const auto mean = [](const std::vector<double>& rho) {
    return std::accumulate(rho.begin(), rho.end(), 0.0) / static_cast<double>(rho.size());
  };
  return {mean(lower), mean(upper)};
}

CeilingMemory ceiling_memory(const StudyShape& study) {
  const std::size_t members = study.wanted.target.size();
  if (members < 2) return {};
  const std::size_t cells = cell_count(study.max_words);
  const std::size_t ranks = rank_stride(cells) * sizeof(std::int32_t);
  return {.per_sample = (members + 1) * ranks + cells * sizeof(double),
          .per_thread = DistinctRows::memory(study) + RsmMemory::bound(study) +
                        Ranker::memory(cells) + 4 * ranks};
}

}  // namespace rsa::cpu
