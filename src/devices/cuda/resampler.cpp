#include "devices/cuda/resampler.hpp"

#include <algorithm>
#include <cstdint>

#include "devices/cuda/transfer.hpp"

namespace rsa::gpu {
namespace {

using kernels::kBand;

kernels::WeightBounds bounds_of(std::span<const DrawCount> counts, std::size_t words) {
  const std::uint64_t most_drawn = std::ranges::max(counts);
  kernels::WeightBounds most{.of_cell = most_drawn * most_drawn};
  for (std::size_t first = 0; first < counts.size(); first += words) {
    std::uint64_t drawn = 0;
    std::uint64_t weight = 0;
    for (const DrawCount count : counts.subspan(first, words)) {
      weight += drawn * count;
      drawn += count;
    }
    most.of_all = std::max(most.of_all, weight);
  }
  return most;
}

// As WeightedRanks::counts. Replicates that draw nothing fill the last band.
std::vector<DrawCount> in_bands(std::span<const DrawCount> counts, std::size_t words) {
  const std::size_t replicates = counts.size() / words;
  std::vector<DrawCount> banded(divide_up(replicates, kBand) * (words + 1) * kBand);
  for (std::size_t replicate = 0; replicate < replicates; ++replicate) {
    DrawCount* const own = &banded[replicate / kBand * (words + 1) * kBand + replicate % kBand];
    for (std::size_t word = 0; word < words; ++word) {
      own[word * kBand] = counts[replicate * words + word];
    }
  }
  return banded;
}

}  // namespace

std::size_t Resampler::at_once(const StudyShape& study) {
  constexpr std::size_t kMostSums = 1 << 18;
  constexpr std::size_t kMostBands = 32;
  // A request to stop is heeded between two calls.
  constexpr std::size_t kMostCells = std::size_t{1} << 30;
  const std::size_t models = study.resident();
  const std::size_t bands = std::min({kMostSums / (kBand * models * models), kMostBands,
                                      kMostCells / (models * cell_count(study.max_words)),
                                      divide_up(study.wanted.replicates, kBand)});
  return std::max<std::size_t>(bands, 1) * kBand;
}

std::size_t Resampler::host_memory(const StudyShape& study) {
  if (study.wanted.replicates == 0) return 0;
  const std::size_t pairs = study.resident() * study.resident();
  return at_once(study) *
         (2 * study.max_words + pairs * (sizeof(kernels::SplitSum) + sizeof(WideSum)));
}

Resampler::Resampler(const StudyShape& study, DeviceArena& device, std::size_t most_per_launch)
    : counts_(device.take<DrawCount>(at_once(study) * (study.max_words + 1))),
      sums_(device.take<kernels::SplitSum>(at_once(study) * study.resident() * study.resident())) {
  const std::size_t models = study.resident();
  const std::size_t cells = cell_count(study.max_words);
  const std::size_t stretches = models * kernels::CellOrder::stretches(study.max_words);
  const std::size_t bands =
      std::clamp<std::size_t>(most_per_launch / (models * cells), 1, at_once(study) / kBand);
  order_ = {.cells = device.take<std::uint32_t>(stretches * kernels::kStretch),
            .reach = device.take<std::uint32_t>(stretches * 2)};
  room_ = {.before = device.take<std::uint32_t>(bands * kBand * stretches),
           .weights = device.take<std::uint16_t>(bands * kBand * cells),
           .ranks = device.take<std::int32_t>(bands * kBand * models * cells),
           .bands = static_cast<std::uint32_t>(bands)};
}

void Resampler::begin(const SampleRanks& sample, cudaStream_t stream) {
  sample_ = sample;
  check(
      kernels::order_by_rank(sample, order_, reinterpret_cast<std::uint32_t*>(room_.ranks), stream),
      "ordering cells");
}

std::vector<PairSums> Resampler::sums(std::span<const DrawCount> counts, cudaStream_t stream) {
  const std::size_t replicates = counts.size() / sample_.words;
  const std::size_t bands = divide_up(replicates, kBand);
  const std::size_t pairs = sample_.models * sample_.models;
  const std::vector<DrawCount> banded = in_bands(counts, sample_.words);
  const kernels::WeightBounds most = bounds_of(counts, sample_.words);
  upload(banded.data(), banded.size(), counts_, stream);
  clear(sums_, bands * kBand * pairs, stream);
  for (std::size_t band = 0; band < bands; band += room_.bands) {
    kernels::WeightedRanks some = room_;
    some.counts = counts_ + band * kBand * (sample_.words + 1);
    some.bands = std::min(room_.bands, static_cast<std::uint32_t>(bands - band));
    const char* const doing = "resampling words";
    check(kernels::rank_by_weight(sample_, order_, some, stream), doing);
    check(kernels::sum_weighted_products(sample_, some, most, sums_ + band * kBand * pairs, stream),
          doing);
  }

  const std::vector<kernels::SplitSum> split = download(sums_, replicates * pairs, stream);
  std::vector<PairSums> sums;
  sums.reserve(replicates);
  for (std::size_t replicate = 0; replicate < replicates; ++replicate) {
    sums.push_back(kernels::join_sums(&split[replicate * pairs], sample_.models));
  }
  return sums;
}

}  // namespace rsa::gpu
