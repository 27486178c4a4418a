#include "devices/cpu/row_statistics.hpp"

#include <algorithm>

#include "compare/cells.hpp"
#include "devices/cpu/components.hpp"
#include "devices/cpu/dense_product.hpp"
#include "devices/cpu/gram_products.hpp"

namespace rsa::cpu {

RowStatistics row_statistics(const SampleRows& sample, const StudyShape& study,
                             std::span<const std::size_t> models, Buffer& spare) {
  const SampleModels chosen{sample, study.models, models};
  RowStatistics statistics;
  if (study.wanted.gram_products) set_gram_products(chosen, spare, statistics);
  if (study.wanted.take_components()) set_singular_sums(chosen, study.wanted, spare, statistics);
  return statistics;
}

MemoryNeeds row_memory(const StudyShape& study) {
  const WantedStatistics& wanted = study.wanted;
  if (!wanted.go_by_rows()) return {};
  const std::size_t words = study.max_words;
  MemoryNeeds needs;
  std::size_t strips = 0;
  for (const ModelShape& model : study.models) {
    strips += gram_strip_memory(model, words);
    if (is_given(model.geometry)) continue;
    const std::size_t rank = std::min(model.dim, words);
    const std::size_t centred = DenseRows::bytes(words, rank);
    const std::size_t scores = DenseRows::bytes(rank, words) / (float32_pays(words, words) ? 2 : 1);
    // The spare buffer keeps its size, also while a model turns out to need float64.
    const std::size_t spare =
        std::max(wanted.gram_products ? centred / 2 : 0, wanted.take_components() ? scores : 0);
    needs.per_model = std::max(needs.per_model, spare + (wanted.gram_products ? centred : 0));
    needs.per_thread =
        std::max({needs.per_thread, centred + centring_memory(model, words),
                  wanted.take_components() ? centred + components_memory(rank, words) : 0});
  }
  // A row of each statistic, and of the sums of each strip of the Gram matrices.
  needs.per_model += (5 + divide_up(words, kStripRows)) * study.models.size() * sizeof(double);
  if (wanted.gram_products) needs.per_thread = std::max(needs.per_thread, strips);
  return needs;
}

}  // namespace rsa::cpu
