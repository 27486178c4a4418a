#include "devices/cpu/components.hpp"

#include <algorithm>
#include <cmath>
#include <span>
#include <utility>
#include <vector>

#include "base/parallel.hpp"
#include "compare/measures/measure.hpp"
#include "compare/row_steps.hpp"
#include "devices/cpu/dense_product.hpp"
#include "math/tridiagonal.hpp"

namespace rsa::cpu {
namespace {

template <class T>
struct Components {
  // [component, word], from the greatest down. They are orthogonal, and their squares sum to 1, so
  // rounding their products moves a sum of singular values no more than it does one cosine.
  PaddedRows<T> scores;
  std::vector<double> leading;  // Their lengths.
  bool has_close_lead = false;
};

DenseRows all_scores(const CentredModel& model, const Pause& pause) {
  if (model.is_gram) {
    EigenSystem system = quick_eigensystem(model.numbers, pause);
    for (std::size_t i = 0; i < system.values.size(); ++i) {
      const double length = std::sqrt(std::max(0.0, system.values[i]));
      for (double& score : system.vectors[i]) score *= length;
    }
    return std::move(system.vectors);
  }
  const DenseRows columns = model.numbers.transposed();
  const EigenSystem axes = quick_eigensystem(row_products(columns, columns, pause), pause);
  return row_products(axes.vectors, model.numbers, pause);
}

// [0 M; M' 0] has the singular values of M as its greatest eigenvalues, and squares nothing.
double careful_singular_sum(const DenseRows& matrix, const Pause& pause) {
  const std::size_t size = matrix.count() + matrix.length();
  DenseRows doubled(size, size);
  for (std::size_t i = 0; i < matrix.count(); ++i) {
    std::ranges::copy(matrix[i], &doubled[i][matrix.count()]);
  }
  double sum = 0;
  for (const double value : quick_eigenvalues(doubled, pause)) sum += std::abs(value);
  return sum / 2;
}

// Within `tolerance`. Going by M M' is many times quicker, where it keeps enough digits.
double singular_sum(const DenseRows& matrix, double tolerance, const Pause& pause) {
  if (matrix.count() > matrix.length()) return singular_sum(matrix.transposed(), tolerance, pause);
  const RootSum roots = sum_of_roots(row_products(matrix, matrix, pause), pause);
  return roots.error <= tolerance ? roots.sum : careful_singular_sum(matrix, pause);
}

constexpr double kSumTolerance = kPromisedAccuracy / 10;

double canonical_mean(const DenseRows& cross, std::span<const double> lengths,
                      std::span<const double> other_lengths, const Pause& pause) {
  DenseRows cosines = cross.corner(lengths.size(), other_lengths.size());
  for (std::size_t i = 0; i < cosines.count(); ++i) {
    const std::span<double> row = cosines[i];
    for (std::size_t j = 0; j < row.size(); ++j) row[j] /= lengths[i] * other_lengths[j];
  }
  const auto count = static_cast<double>(std::min(cosines.count(), cosines.length()));
  return singular_sum(cosines, count * kSumTolerance, pause) / count;
}

// None for an empty model. Only the leading ones unless nuclear norms are wanted.
template <class T>
Components<T> components_of(const CentredModel& model, const WantedStatistics& wanted, T* room,
                            const Pause& pause) {
  if (model.is_empty()) return {};
  DenseRows scores = all_scores(model, pause);
  const double length = std::sqrt(quick_dot(scores.numbers(), scores.numbers()));
  for (double& score : scores.numbers()) score /= length;
  std::vector<double> shares(scores.count());
  for (std::size_t i = 0; i < scores.count(); ++i) shares[i] = quick_dot(scores[i], scores[i]);

  const ComponentChoice choice = choose_components(shares);
  shares.resize(choice.leading);
  for (double& share : shares) share = std::sqrt(share);
  return {copy_rows(scores, wanted.nuclear_norms ? choice.active : choice.leading, room),
          std::move(shares), choice.has_close_lead};
}

template <class T>
void set_singular_sums_in(const SampleModels& chosen, const WantedStatistics& wanted, Buffer& spare,
                          RowStatistics& statistics) {
  const Pause pause = [&] { chosen.sample.heed_stop(); };
  const std::size_t words = chosen.sample.words();
  const std::size_t count = chosen.size();
  const std::vector<std::span<T>> rooms = chosen.rooms<T>(
      spare, [&](std::size_t dim) { return in_whole_strips(std::min(dim, words)) * words; });
  std::vector<Components<T>> models(count);
  parallel_for(count, [&](std::size_t i) {
    models[i] = components_of(chosen.read_centred(i), wanted, rooms[i].data(), pause);
  });

  if (wanted.nuclear_norms) statistics.nuclear_norms.resize(count * count);
  if (wanted.canonical_means) {
    statistics.canonical_means.resize(count * count);
    for (const auto& model : models) statistics.has_close_lead.push_back(model.has_close_lead);
  }
  parallel_for(count, [&](std::size_t from_last) {
    const std::size_t b = count - 1 - from_last;
    if (models[b].leading.empty()) return;
    const PackedRows packed(models[b].scores);
    parallel_for(b + 1, [&](std::size_t a) {
      if (models[a].leading.empty()) return;
      const DenseRows cross = a == b ? DenseRows() : packed.products_with(models[a].scores, pause);
      const auto set = [&](std::vector<double>& matrix, double value) {
        matrix[a * count + b] = matrix[b * count + a] = value;
      };
      if (wanted.nuclear_norms) {
        set(statistics.nuclear_norms, a == b ? 1 : singular_sum(cross, kSumTolerance, pause));
      }
      if (wanted.canonical_means) {
        set(statistics.canonical_means,
            a == b ? 1 : canonical_mean(cross, models[a].leading, models[b].leading, pause));
      }
    });
  });
}

}  // namespace

void set_singular_sums(const SampleModels& models, const WantedStatistics& wanted, Buffer& spare,
                       RowStatistics& statistics) {
  const std::size_t words = models.sample.words();
  float32_pays(words, words) ? set_singular_sums_in<float>(models, wanted, spare, statistics)
                             : set_singular_sums_in<double>(models, wanted, spare, statistics);
}

std::size_t components_memory(std::size_t components, std::size_t words) {
  const std::size_t square = DenseRows::bytes(components, components);
  // A pair's most is the careful way: its cross product, turned too, and twice the doubled matrix.
  const std::size_t scores = DenseRows::bytes(components, words);
  return std::max(2 * scores + 4 * square, scores + 10 * square) + row_products_memory(words);
}

}  // namespace rsa::cpu
