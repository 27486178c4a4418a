#include "devices/cuda/row_measurer.hpp"

#include <algorithm>
#include <iterator>
#include <numeric>

#include "base/option_name.hpp"
#include "compare/row_steps.hpp"
#include "devices/cuda/row_components.hpp"

namespace rsa::gpu {
namespace {

struct CentringScratch {
  CentringScratch(std::size_t words, std::size_t wide_columns, DeviceArena& memory)
      : unit(memory.take<double>(1)),
        means(memory.take<double>(words)),
        wide_rows(memory.take<double>(words * wide_columns)) {}

  double* unit;
  double* means;
  double* wide_rows;
};

struct HollowScratch {
  HollowScratch(std::size_t models, std::size_t words, DeviceArena& memory)
      : bands(memory.take<kernels::GramBand>(models)),
        shifts(memory.take<double>(models * words)),
        cells(memory.take<double>(models * kernels::kBandRows * words)),
        sums(memory.take<double>(kernels::kBandRows * models * models)) {}

  kernels::GramBand* bands;
  double* shifts;
  double* cells;
  double* sums;
};

std::size_t centring_bytes(const ModelShape& shape, std::size_t words) {
  constexpr std::size_t kUsualCommon = 512;
  const std::size_t width = shape.sparse ? std::min(shape.dim, kUsualCommon) : shape.dim;
  return bytes_for([&](DeviceArena& memory) {
    return CentringScratch(words, shape.dim > words ? width : 0, memory);
  });
}

}  // namespace

RowMeasurer::Room RowMeasurer::room_for(const StudyShape& study, std::size_t most) {
  const WantedStatistics& wanted = study.wanted;
  if (!wanted.go_by_rows()) return {};
  const std::size_t words = study.max_words;
  Room room;
  std::vector<std::size_t> dims;
  for (const ModelShape& shape : study.models) {
    if (is_given(shape.geometry)) continue;
    dims.push_back(shape.dim);
    room.scratch = std::max(room.scratch, centring_bytes(shape, words));
  }
  std::vector<std::size_t> bytes;
  bytes.reserve(dims.size());
  for (const std::size_t dim : dims) {
    bytes.push_back(bytes_for(
        [&](DeviceArena& memory) { return CentredModel(0, dim, words, wanted, memory); }));
  }
  std::ranges::sort(bytes, std::greater());
  bytes.resize(std::min(bytes.size(), study.resident()));
  room.models = std::reduce(bytes.begin(), bytes.end());

  const std::size_t count = bytes.size();
  const std::size_t hollow =
      bytes_for([&](DeviceArena& memory) { return HollowScratch(count, words, memory); });
  room.scratch = std::max(room.scratch, wanted.gram_products ? hollow : 0);
  if (wanted.take_components() && count > 0) {
    const std::size_t rank = std::min(std::ranges::max(dims), words);
    room.scratch = std::max(room.scratch, components_scratch(count, rank, most));
  }
  return room;
}

RowMeasurer::RowMeasurer(const StudyShape& study, Room room, Workspace& workspace)
    : study_(study), workspace_(workspace), work_(workspace, room.scratch) {
  workspace.enlarge(models_memory_, room.models);
}

RowStatistics RowMeasurer::measure(const SampleRows& sample, std::span<const std::size_t> models,
                                   const Send& send) {
  try {
    return measure_in_room(sample, models, send);
  } catch (const OutOfMemory&) {
    throw no_room(workspace_.device(), "the measures of a sample's rows", work_.scratch_bytes(),
                  "lower " + option("sample_size"));
  }
}

RowStatistics RowMeasurer::measure_in_room(const SampleRows& sample,
                                           std::span<const std::size_t> models, const Send& send) {
  const WantedStatistics& wanted = study_.wanted;
  std::vector<CentredModel> held = workspace_.place(models_memory_, [&](DeviceArena& memory) {
    std::vector<CentredModel> laid_out;
    for (std::size_t place = 0; place < models.size(); ++place) {
      const ModelShape& shape = study_.models[models[place]];
      if (is_given(shape.geometry)) continue;
      laid_out.emplace_back(place, shape.dim, sample.words(), wanted, memory);
    }
    return laid_out;
  });
  std::vector<kernels::RowSquares> jobs;
  for (const CentredModel& model : held) {
    sample.heed_stop();
    centre(send(models[model.place]), study_.models[models[model.place]].sparse, model);
    jobs.push_back({.rows = model.rows(), .is_gram = model.is_gram});
  }

  std::vector<std::vector<double>> found = work_.squares(std::move(jobs));
  std::vector<std::vector<double>> squares(models.size());
  for (std::size_t i = 0; i < held.size(); ++i) {
    held[i].trace = trace_of(found[i]);
    if (held[i].trace > 0) squares[held[i].place] = std::move(found[i]);
  }
  std::erase_if(held, [&](const CentredModel& model) { return squares[model.place].empty(); });

  RowStatistics statistics;
  if (wanted.gram_products) {
    set_from_hollow_sums(squares, hollow_sums(sample, held, squares), statistics);
  }
  // Last, since it overwrites the Gram matrices.
  if (wanted.take_components()) {
    set_singular_sums(sample, held, models.size(), wanted, work_, statistics);
  }
  return statistics;
}

// Sets the job's uses and width.
void RowMeasurer::take_common_columns(kernels::Centring& job) {
  cudaStream_t stream = work_.stream();
  const std::size_t dim = job.source.dim;
  job.uses = workspace_.place(uses_memory_, [&](DeviceArena& memory) {
    return kernels::ColumnUses{memory.take<std::uint32_t>(dim), memory.take<std::uint32_t>(dim),
                               memory.take<std::uint32_t>(1)};
  });
  clear(job.uses.words, dim, stream);
  clear(job.uses.common_count, 1, stream);
  work_.queue(&StageTimes::prepare, [&](cudaStream_t on) { return kernels::count_uses(job, on); });
  job.width = download(job.uses.common_count, 1, stream)[0];
  std::vector<std::uint32_t> common = download(job.uses.common, job.width, stream);
  std::ranges::sort(common);
  upload(common.data(), common.size(), job.uses.common, stream);
}

void RowMeasurer::centre(const kernels::RowSource& source, bool is_sparse,
                         const CentredModel& model) {
  const bool has_rare = is_sparse && model.is_gram;
  kernels::Centring job{.source = source, .words = model.words, .width = source.dim};
  if (has_rare) take_common_columns(job);
  const CentringScratch scratch = work_.scratch([&](DeviceArena& memory) {
    return CentringScratch(model.words, model.is_gram ? job.width : 0, memory);
  });
  job.unit = scratch.unit;
  job.rows = model.is_gram ? scratch.wide_rows : model.numbers;
  job.turned = model.is_gram ? nullptr : model.turned;
  clear(job.unit, 1, work_.stream());
  work_.queue(&StageTimes::prepare,
              [&](cudaStream_t on) { return kernels::centre_columns(job, on); });
  if (!model.is_gram) return;

  const kernels::DenseRows<double> rows{job.rows, job.words, job.width};
  work_.run(&StageTimes::product, kernels::multiply_each,
            std::vector<kernels::RowProduct>{{rows, rows, model.numbers, model.words}});
  if (!has_rare) return;
  work_.queue(&StageTimes::product, [&](cudaStream_t on) {
    return kernels::add_rare_columns(job, model.numbers, scratch.means, on);
  });
}

// For set_from_hollow_sums(), whose `squares` these are.
std::vector<double> RowMeasurer::hollow_sums(const SampleRows& sample,
                                             std::span<const CentredModel> models,
                                             std::span<const std::vector<double>> squares) {
  std::vector<double> above(squares.size() * squares.size());
  if (models.empty()) return above;
  cudaStream_t stream = work_.stream();
  const std::size_t count = models.size();
  const std::uint32_t words = models[0].words;
  const HollowScratch scratch =
      work_.scratch([&](DeviceArena& memory) { return HollowScratch(count, words, memory); });
  const auto band_of = [&](std::size_t i) {
    return scratch.cells + i * kernels::kBandRows * words;
  };
  std::vector<double> shifts;
  std::vector<kernels::GramBand> bands;
  for (std::size_t i = 0; i < count; ++i) {
    const CentredModel& model = models[i];
    bands.push_back(
        {model.is_gram ? model.numbers : band_of(i), model.is_gram, scratch.shifts + i * words});
    std::ranges::copy(hollow_shifts(squares[model.place]), std::back_inserter(shifts));
  }
  upload(shifts.data(), shifts.size(), scratch.shifts, stream);
  upload(bands.data(), count, scratch.bands, stream);
  clear(scratch.sums, kernels::kBandRows * count * count, stream);

  const kernels::HollowSums job{scratch.bands, static_cast<std::uint32_t>(count), words,
                                scratch.sums};
  for (std::uint32_t top = 0; top < words; top += kernels::kBandRows) {
    sample.heed_stop();
    std::vector<kernels::RowProduct> products;
    for (std::size_t i = 0; i < count; ++i) {
      if (models[i].is_gram) continue;
      kernels::DenseRows<double> band = models[i].rows(top);
      band.size = std::min(band.size, kernels::kBandRows);
      products.push_back({band, models[i].rows(top), band_of(i) + top, words});
    }
    work_.run(&StageTimes::product, kernels::multiply_each, products);
    work_.queue(&StageTimes::pairs,
                [&](cudaStream_t on) { return kernels::add_hollow_products(job, top, on); });
  }
  work_.queue(&StageTimes::pairs,
              [&](cudaStream_t on) { return kernels::total_hollow_products(job, on); });

  const std::vector<double> sums = download(scratch.sums, count * count, stream);
  for (std::size_t a = 0; a < count; ++a) {
    for (std::size_t b = a; b < count; ++b) {
      above[models[a].place * squares.size() + models[b].place] = sums[a * count + b];
    }
  }
  return above;
}

}  // namespace rsa::gpu
