#include "devices/cuda/row_components.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>
#include <vector>

#include "compare/row_steps.hpp"
#include "kernels/jacobi.hpp"
#include "kernels/singular_sums.hpp"

namespace rsa::gpu {
namespace {

constexpr std::size_t kMostPairsAtOnce = 4096;

// Of a model's Gram matrix or covariances, whose `axes` then hold each eigenvector times its value.
struct Spectrum {
  std::vector<double> values;       // From the greatest down.
  std::vector<std::uint32_t> rows;  // Each one's row of the axes.
  ComponentChoice choice;
};

Spectrum spectrum_of(std::span<const double> squares) {
  Spectrum spectrum;
  spectrum.rows.resize(squares.size());
  std::iota(spectrum.rows.begin(), spectrum.rows.end(), 0);
  std::ranges::stable_sort(spectrum.rows, std::greater(),
                           [&](std::uint32_t row) { return squares[row]; });
  for (const std::uint32_t row : spectrum.rows) spectrum.values.push_back(std::sqrt(squares[row]));
  spectrum.choice = choose_components(spectrum.values);
  return spectrum;
}

// A matrix leaves as soon as it is done, so its bits do not depend on the others.
void orthogonalise(std::vector<kernels::JacobiMatrix> matrices, const SampleRows& sample,
                   RowWork& work) {
  constexpr std::size_t kMostSweeps = 100;
  auto* const flags = work.scratch(
      [&](DeviceArena& memory) { return memory.take<std::uint32_t>(matrices.size()); });
  for (std::size_t sweeps = 0; !matrices.empty(); ++sweeps) {
    if (sweeps == kMostSweeps) throw RunError("the eigenvalues did not converge");
    sample.heed_stop();
    for (std::size_t i = 0; i < matrices.size(); ++i) matrices[i].is_skewed = flags + i;
    clear(flags, matrices.size(), work.stream());
    work.run(&StageTimes::prepare, kernels::sweep_rows, matrices);
    const std::vector<std::uint32_t> is_skewed = download(flags, matrices.size(), work.stream());
    std::erase_if(matrices, [&](const kernels::JacobiMatrix& matrix) {
      return is_skewed[matrix.is_skewed - flags] == 0;
    });
  }
}

// Empty for a model without axes.
std::vector<Spectrum> find_spectra(const SampleRows& sample, std::span<const CentredModel> models,
                                   RowWork& work) {
  std::vector<kernels::RowProduct> covariances;
  std::vector<kernels::JacobiMatrix> matrices;
  std::vector<kernels::RowSquares> lengths;
  for (const CentredModel& model : models) {
    if (model.axes == nullptr) continue;
    const kernels::DenseRows<double> columns{model.turned, model.rank, model.words};
    if (!model.is_gram) covariances.push_back({columns, columns, model.axes, model.rank});
    matrices.push_back({.cells = model.axes, .size = model.rank, .trace = model.trace});
    lengths.push_back({.rows = {model.axes, model.rank, model.rank}});
  }
  work.run(&StageTimes::prepare, kernels::multiply_each, covariances);
  orthogonalise(std::move(matrices), sample, work);

  const std::vector<std::vector<double>> squares = work.squares(std::move(lengths));
  std::vector<Spectrum> spectra(models.size());
  for (std::size_t i = 0, next = 0; i < models.size(); ++i) {
    if (models[i].axes != nullptr) spectra[i] = spectrum_of(squares[next++]);
  }
  return spectra;
}

enum class Length { natural, one };

// Writes so many of the model's principal components to its `turned`, as [component, word].
kernels::DenseRows<double> write_scores(const CentredModel& model, const Spectrum& spectrum,
                                        std::size_t count, Length length, RowWork& work) {
  std::vector<kernels::ScaledRow> axes;
  for (std::size_t i = 0; i < count; ++i) {
    // A Gram matrix's axes are scores already, whereas the rows stretch the others by the root.
    const double root = std::sqrt(spectrum.values[i]);
    const double factor = (model.is_gram ? root : 1) / (length == Length::one ? root : 1);
    axes.push_back(
        {model.axes + std::size_t{spectrum.rows[i]} * model.rank, factor / spectrum.values[i]});
  }
  const auto size = static_cast<std::uint32_t>(count);
  double* const scaled = model.is_gram ? model.turned : work.scratch([&](DeviceArena& memory) {
    return memory.take<double>(count * model.rank);
  });
  work.run(&StageTimes::prepare, kernels::copy_scaled, axes, model.rank, scaled);
  if (!model.is_gram) {
    work.run(&StageTimes::prepare, kernels::multiply_each,
             std::vector<kernels::RowProduct>{
                 {{scaled, size, model.rank}, model.rows(), model.turned, model.words}});
  }
  return {model.turned, size, model.words};
}

// Two of some models, of which the first has no more rows.
struct ModelPair {
  std::size_t fewer;
  std::size_t more;
};

std::size_t pair_bytes(std::uint32_t rows, std::uint32_t columns) {
  return bytes_for([&](DeviceArena& memory) {
    memory.take<double>(1);  // Its sum.
    return kernels::SingularSum(rows, columns, memory);
  });
}

std::vector<double> sums_of_batch(std::span<const kernels::DenseRows<double>> scores,
                                  std::span<const ModelPair> pairs, RowWork& work) {
  std::vector<kernels::SingularSum> jobs;
  double* const sums = work.scratch([&](DeviceArena& memory) {
    jobs.clear();
    for (const auto [a, b] : pairs) jobs.emplace_back(scores[a].size, scores[b].size, memory);
    return memory.take<double>(pairs.size());
  });
  std::vector<kernels::RowProduct> products;
  products.reserve(pairs.size());
  for (std::size_t i = 0; i < pairs.size(); ++i) {
    products.push_back(
        {scores[pairs[i].fewer], scores[pairs[i].more], jobs[i].cells, jobs[i].columns});
  }
  work.run(&StageTimes::product, kernels::multiply_each, products);
  work.run(&StageTimes::pairs, kernels::sum_singular_values, jobs, sums);
  return download(sums, pairs.size(), work.stream());
}

// A [place, place] of each pair's sum of singular values over divisor(pair), and 1 for a model with
// itself.
template <class Divisor>
std::vector<double> sums_of_pairs(const SampleRows& sample, std::span<const CentredModel> models,
                                  std::span<const kernels::DenseRows<double>> scores,
                                  std::size_t places, RowWork& work, Divisor divisor) {
  std::vector<double> matrix(places * places);
  std::vector<ModelPair> pairs;
  for (std::size_t a = 0; a < models.size(); ++a) {
    matrix[models[a].place * (places + 1)] = 1;
    for (std::size_t b = a + 1; b < models.size(); ++b) {
      pairs.push_back(scores[a].size <= scores[b].size ? ModelPair{a, b} : ModelPair{b, a});
    }
  }
  std::ranges::sort(pairs, std::greater(), [&](ModelPair pair) { return scores[pair.fewer].size; });

  for (std::span<const ModelPair> rest = pairs; !rest.empty();) {
    sample.heed_stop();
    std::size_t count = 0;
    for (std::size_t bytes = 0; count < std::min(rest.size(), kMostPairsAtOnce); ++count) {
      bytes += pair_bytes(scores[rest[count].fewer].size, scores[rest[count].more].size);
      if (count > 0 && bytes > work.scratch_bytes()) break;
    }
    const std::vector<double> sums = sums_of_batch(scores, rest.first(count), work);
    for (std::size_t i = 0; i < count; ++i) {
      const std::size_t a = models[rest[i].fewer].place;
      const std::size_t b = models[rest[i].more].place;
      matrix[a * places + b] = matrix[b * places + a] = sums[i] / divisor(rest[i]);
    }
    rest = rest.subspan(count);
  }
  return matrix;
}

}  // namespace

void set_singular_sums(const SampleRows& sample, std::span<const CentredModel> models,
                       std::size_t places, const WantedStatistics& wanted, RowWork& work,
                       RowStatistics& statistics) {
  const std::vector<Spectrum> spectra = find_spectra(sample, models, work);
  std::vector<kernels::DenseRows<double>> scores(models.size());
  if (wanted.nuclear_norms) {
    // Any rotation of a model serves, so its own columns do.
    for (std::size_t i = 0; i < models.size(); ++i) {
      const CentredModel& model = models[i];
      scores[i] = {model.turned, model.rank, model.words};
      if (!model.is_gram) continue;
      scores[i] = write_scores(model, spectra[i], spectra[i].choice.active, Length::natural, work);
    }
    statistics.nuclear_norms =
        sums_of_pairs(sample, models, scores, places, work, [&](ModelPair pair) {
          return std::sqrt(models[pair.fewer].trace * models[pair.more].trace);
        });
  }
  if (wanted.canonical_means) {
    statistics.has_close_lead.resize(places);
    for (std::size_t i = 0; i < models.size(); ++i) {
      const ComponentChoice& choice = spectra[i].choice;
      statistics.has_close_lead[models[i].place] = choice.has_close_lead;
      scores[i] = write_scores(models[i], spectra[i], choice.leading, Length::one, work);
    }
    statistics.canonical_means =
        sums_of_pairs(sample, models, scores, places, work,
                      [&](ModelPair pair) { return static_cast<double>(scores[pair.fewer].size); });
  }
}

std::size_t components_scratch(std::size_t models, std::size_t rank, std::size_t most) {
  const auto side = static_cast<std::uint32_t>(rank);
  const std::size_t each = pair_bytes(side, side);
  return std::max(each, std::min(most, each * std::min(cell_count(models), kMostPairsAtOnce)));
}

}  // namespace rsa::gpu
