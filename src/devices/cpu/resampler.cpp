#include "devices/cpu/resampler.hpp"

#include <algorithm>
#include <map>
#include <utility>

#include "base/parallel.hpp"
#include "devices/cpu/rank_sums.hpp"

namespace rsa::cpu {
namespace {

// Up to so many cells of all models, each thread takes a replicate of its own. Beyond, they share
// one, to spare memory.
constexpr std::size_t kMostCellsOfAThread = std::size_t{16} << 20;
// Less is not worth sharing.
constexpr std::size_t kFewestSharedCells = std::size_t{1} << 18;
// For the zeros after each weight's cells. Samples of 32,000 words have about 40 weights.
constexpr std::size_t kMostPadding = 2048;

// The cells of one weight in a replicate.
struct WeightClass {
  std::size_t size = 0;
  std::uint32_t* cells = nullptr;  // Ascending.
  std::int32_t* ranks = nullptr;   // [model, rank_stride(size)]
};

// By their weights, which are not 0. The ranks have no room yet.
std::map<std::size_t, WeightClass> weight_classes(std::span<const DrawCount> counts,
                                                  Buffer& memory) {
  std::map<std::size_t, std::vector<std::uint32_t>> words_by_count;
  for (std::uint32_t word = 0; word < counts.size(); ++word) {
    if (counts[word] > 0) words_by_count[counts[word]].push_back(word);
  }
  std::map<std::size_t, WeightClass> classes;
  for (const auto& [a, some] : words_by_count) {
    for (const auto& [b, others] : words_by_count) {
      if (a <= b)
        classes[a * b].size += a < b ? some.size() * others.size() : cell_count(some.size());
    }
  }
  std::uint32_t* room = memory.take<std::uint32_t>(cell_count(counts.size())).data();
  for (auto& [weight, of] : classes) of.cells = std::exchange(room, room + of.size);

  for (std::uint32_t row = 0; row < counts.size(); ++row) {
    if (counts[row] == 0) continue;
    const auto column_zero = static_cast<std::uint32_t>(first_cell(row, counts.size()) - row - 1);
    for (const auto& [count, words] : words_by_count) {
      std::uint32_t*& next = classes[count * counts[row]].cells;
      next = std::transform(std::ranges::upper_bound(words, row), words.end(), next,
                            [&](std::uint32_t column) { return column_zero + column; });
    }
  }
  std::erase_if(classes, [](const auto& entry) { return entry.second.size == 0; });
  for (auto& [weight, of] : classes) of.cells -= of.size;
  return classes;
}

// A cell's place in ascending order, or the middle one of its tie.
std::uint32_t place_of(std::int32_t rank, std::size_t cells) {
  return (static_cast<std::uint32_t>(rank) + static_cast<std::uint32_t>(cells - 1)) / 2;
}

template <class Body>
void for_each_index(std::size_t count, bool is_shared, Body body) {
  if (is_shared) return parallel_for(count, body);
  for (std::size_t i = 0; i < count; ++i) body(i);
}

}  // namespace

std::size_t Resampler::at_once(const StudyShape& study) {
  const std::size_t pairs = study.models.size() * study.models.size();
  return std::min(std::clamp<std::size_t>((std::size_t{4} << 20) / pairs, 1, 256),
                  study.wanted.replicates);
}

std::size_t Resampler::memory_per_model(const StudyShape& study) {
  if (study.wanted.replicates == 0) return 0;
  const std::size_t cells = cell_count(study.max_words);
  return cells * (sizeof(WordPair) + sizeof(Tie) / 2) +
         (cells + kMostPadding) * sizeof(std::int32_t) +
         3 * at_once(study) * study.models.size() * sizeof(WideSum);
}

std::size_t Resampler::memory_per_thread(const StudyShape& study) {
  if (study.wanted.replicates == 0) return 0;
  const std::size_t cells = cell_count(study.max_words);
  const std::size_t models = std::min(study.models.size(), kMostCellsOfAThread / cells);
  return (2 * cells + models * (cells + kMostPadding)) * sizeof(std::int32_t);
}

Resampler::Resampler(const SampleRows& sample, const SampleRanks& ranks, Memory& memory)
    : sample_(sample), ranks_(ranks), memory_(memory), orders_(ranks.models) {
  parallel_for(ranks.models, [&](std::size_t model) { orders_[model] = order_of(model); });
}

Resampler::Order Resampler::order_of(std::size_t model) const {
  const std::size_t cells = ranks_.cells();
  const std::int32_t* rank = ranks_.of(model);
  Order order = {std::vector<WordPair>(cells), {}};
  memory_.ascending.with_one([&](Buffer& memory) {
    // Per place: how many cells it stands for, and then where the next of them goes.
    const std::span<std::uint32_t> next = memory.take<std::uint32_t>(cells);
    std::ranges::fill(next, 0);
    for (std::size_t cell = 0; cell < cells; ++cell) ++next[place_of(rank[cell], cells)];
    order.ties.reserve(std::ranges::count_if(next, [](std::uint32_t size) { return size > 1; }));
    std::uint32_t first = 0;
    for (std::uint32_t& size : next) {
      if (size > 1) order.ties.push_back({first, first + size - 1});
      first += std::exchange(size, first);
    }
    for (std::size_t row = 0; row < ranks_.words; ++row) {
      for (std::size_t column = row + 1; column < ranks_.words; ++column) {
        order.cells[next[place_of(*rank++, cells)]++] = {static_cast<WordIndex>(row),
                                                         static_cast<WordIndex>(column)};
      }
    }
  });
  return order;
}

// Writes each weighted rank at its cell's place_of().
void Resampler::rank_ascending(const Order& order, const DrawCount* counts, std::int32_t total,
                               std::int32_t* ranks) {
  const auto weight_of = [counts](WordPair cell) { return counts[cell.row] * counts[cell.column]; };
  std::int32_t below_less_rest = -total;
  std::int32_t* next = ranks;
#pragma GCC unroll 4
  for (const WordPair cell : order.cells) {
    const std::int32_t weight = weight_of(cell);
    *next++ = below_less_rest + weight;
    below_less_rest += 2 * weight;
  }
  for (const auto [first, last] : order.ties) {
    ranks[(first + last) / 2] = (ranks[first] - weight_of(order.cells[first]) + ranks[last] +
                                 weight_of(order.cells[last])) /
                                2;
  }
}

PairSums Resampler::sums_of(std::span<const DrawCount> counts, Memory::Replicate& memory) const {
  const std::size_t models = ranks_.models;
  const std::size_t cells = ranks_.cells();
  std::map<std::size_t, WeightClass> classes = weight_classes(counts, memory.cells);
  std::size_t total = 0;
  std::size_t numbers = 0;
  for (const auto& [weight, of] : classes) {
    total += weight * of.size;
    numbers += models * rank_stride(of.size);
  }
  std::int32_t* room = memory.ranks.take<std::int32_t>(numbers).data();
  for (auto& [weight, of] : classes) {
    of.ranks = std::exchange(room, room + models * rank_stride(of.size));
  }

  for_each_index(models, models * cells >= kFewestSharedCells, [&](std::size_t model) {
    memory_.ascending.with_one([&](Buffer& buffer) {
      std::int32_t* const ascending = buffer.take<std::int32_t>(cells).data();
      rank_ascending(orders_[model], counts.data(), static_cast<std::int32_t>(total), ascending);
      const std::int32_t* const plain = ranks_.of(model);
      for (const auto& [weight, of] : classes) {
        const std::size_t stride = rank_stride(of.size);
        std::int32_t* const out = of.ranks + model * stride;
#pragma GCC unroll 4
        for (std::size_t i = 0; i < of.size; ++i) {
          out[i] = ascending[place_of(plain[of.cells[i]], cells)];
        }
        std::fill(out + of.size, out + stride, 0);
      }
    });
  });

  PairSums sums(models);
  for (const auto& [weight, of] : classes) {
    const PairSums part = sum_products(of.ranks, models, of.size, total);
    for (std::size_t a = 0; a < models; ++a) {
      for (std::size_t b = a; b < models; ++b) sums.at(a, b) += weight * part.at(a, b);
    }
  }
  return sums;
}

std::vector<PairSums> Resampler::sums(std::span<const DrawCount> counts) const {
  const std::size_t words = ranks_.words;
  std::vector<PairSums> all(counts.size() / words);
  const bool has_room = ranks_.models * ranks_.cells() <= kMostCellsOfAThread;
  for_each_index(all.size(), has_room, [&](std::size_t i) {
    sample_.heed_stop();
    memory_.replicates.with_one([&](Memory::Replicate& memory) {
      all[i] = sums_of(counts.subspan(i * words, words), memory);
    });
  });
  return all;
}

}  // namespace rsa::cpu
