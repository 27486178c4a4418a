#include "compare/engine.hpp"

#include <numeric>

#include "compare/cells.hpp"

namespace rsa {
namespace {

// Puts what is known of some models in its place among that of `all` models.
void fill_in(const PairSums& part, std::span<const std::size_t> models, std::size_t all,
             PairSums& whole) {
  if (part.models() == 0) return;
  if (whole.models() == 0) whole = PairSums(all);
  for (std::size_t a = 0; a < models.size(); ++a) {
    for (std::size_t b = a; b < models.size(); ++b) whole.at(models[a], models[b]) = part.at(a, b);
  }
}

void fill_in_pairs(const std::vector<double>& part, std::span<const std::size_t> models,
                   std::size_t all, std::vector<double>& whole) {
  if (part.empty()) return;
  whole.resize(all * all);
  for (std::size_t a = 0; a < models.size(); ++a) {
    for (std::size_t b = 0; b < models.size(); ++b) {
      whole[models[a] * all + models[b]] = part[a * models.size() + b];
    }
  }
}

template <class T>
void fill_in(const std::vector<T>& part, std::span<const std::size_t> models, std::size_t all,
             std::vector<T>& whole) {
  const std::size_t each = part.size() / models.size();
  whole.resize(all * each);
  for (std::size_t i = 0; i < models.size(); ++i) {
    for (std::size_t k = 0; k < each; ++k) whole[models[i] * each + k] = part[i * each + k];
  }
}

void fill_in(const RowStatistics& part, std::span<const std::size_t> models, std::size_t all,
             RowStatistics& whole) {
  for (const auto matrix : {&RowStatistics::gram_products, &RowStatistics::hollow_products,
                            &RowStatistics::nuclear_norms, &RowStatistics::canonical_means}) {
    fill_in_pairs(part.*matrix, models, all, whole.*matrix);
  }
  fill_in(part.has_close_lead, models, all, whole.has_close_lead);
}

void fill_in(const SampleStatistics& part, std::span<const std::size_t> models, std::size_t all,
             std::size_t words, SampleStatistics& whole) {
  fill_in(part.levels.products, models, all, whole.levels.products);
  fill_in(part.levels.rows, models, all, whole.levels.rows);
  fill_in(part.levels.diagonals, models, all, whole.levels.diagonals);
  fill_in(part.concordance, models, all, whole.concordance);
  fill_in(part.shared_neighbours, models, all, whole.shared_neighbours);
  fill_in(part.permutation_hits, models, all, whole.permutation_hits);
  fill_in_pairs(part.spearman_sd, models, all, whole.spearman_sd);
  whole.target_spearman.insert(part.target_spearman.begin(), part.target_spearman.end());
  fill_in(part.rows, models, all, whole.rows);
  if (part.word_spearman.empty()) return;
  const float* value = part.word_spearman.data();
  for (std::size_t word = 0; word < words; ++word) {
    for (std::size_t a = 0; a < models.size(); ++a) {
      for (const std::size_t later : models.subspan(a + 1)) {
        whole.word_spearman[word * cell_count(all) + cell_of(models[a], later, all)] = *value++;
      }
    }
  }
}

}  // namespace

std::vector<Comparison> Engine::compare_together(std::span<const SampleRows* const> samples) {
  std::vector<Comparison> comparisons;
  for (const SampleRows* sample : samples) comparisons.push_back(compare(*sample));
  return comparisons;
}

Comparison Engine::compare(const SampleRows& sample) {
  std::vector<std::size_t> all(study_.models.size());
  std::iota(all.begin(), all.end(), 0);
  const std::span<const std::size_t> taken = sample.models().empty() ? all : sample.models();
  const bool fit = taken.size() <= study_.resident();
  if (fit && taken.size() == all.size()) return compare_models(sample, all);

  // An RSM's ranks do not depend on the company it is in, so the parts fit together exactly.
  Comparison whole;
  const auto add = [&](std::span<const std::size_t> models) {
    const Comparison part = compare_models(sample, models);
    fill_in(part.sums, models, all.size(), whole.sums);
    fill_in(part.rows, models, all.size(), whole.rows);
    fill_in(part.rank_angles, models, all.size(), whole.rank_angles);
    fill_in(part.statistics, models.first(measured(models)), measured(all), sample.words(),
            whole.statistics);
  };
  if (study_.wanted.per_word) {
    whole.statistics.word_spearman.resize(sample.words() * cell_count(measured(all)));
  }
  if (fit) add(taken);
  const std::size_t block = study_.resident() / 2;
  for (std::size_t first = 0; !fit && first + block < taken.size(); first += block) {
    for (std::size_t second = first + block; second < taken.size(); second += block) {
      std::vector<std::size_t> models(&taken[first], &taken[first] + block);
      models.insert(models.end(), &taken[second],
                    taken.data() + std::min(second + block, taken.size()));
      add(models);
    }
  }
  return whole;
}

}  // namespace rsa
