#include "models/inspect.hpp"

#include <xxhash.h>

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <limits>
#include <numeric>
#include <span>
#include <utility>

#include "core/parallel.hpp"
#include "core/utf8.hpp"

namespace rsa {
namespace {

// Wide enough that equal hashes mean equal bytes.
using Hash = std::pair<std::uint64_t, std::uint64_t>;

template <class T>
Hash hash_of(std::span<const T> values) {
  const XXH128_hash_t hash = XXH3_128bits(values.data(), values.size_bytes());
  return {hash.low64, hash.high64};
}

std::vector<Row> rows_of_words(const Model& model, ModelFacts::Dropped& dropped) {
  std::vector<std::pair<Hash, Row>> words;
  for (Row row = 0; row < model.rows(); ++row) {
    const std::string_view word = model.word(row);
    if (word.empty()) {
      ++dropped.not_words;
    } else if (!is_valid_utf8(word)) {
      ++dropped.invalid_utf8;
    } else {
      words.emplace_back(hash_of<char>(word), row);
    }
  }
  std::sort(words.begin(), words.end());
  std::vector<Row> rows;
  for (std::size_t i = 0; i < words.size(); ++i) {
    if (i == 0 || words[i].first != words[i - 1].first) rows.push_back(words[i].second);
  }
  dropped.repeated_words = words.size() - rows.size();
  std::sort(rows.begin(), rows.end());
  return rows;
}

// Of non-zero vectors.
struct Tally {
  std::vector<Hash> hashes;
  std::vector<double> sum_of_units;
};

Tally tally(const Model& model, std::span<const Row> rows) {
  const std::size_t dim = model.dim();
  std::vector<double> block(rows.size() * dim);
  model.read(rows, std::span(block));
  Tally found{{}, std::vector<double>(dim)};
  for (std::size_t i = 0; i < rows.size(); ++i) {
    const std::span vector = std::span(block).subspan(i * dim, dim);
    double largest = 0;
    for (double& number : vector) {
      number += 0.0;  // -0 equals 0
      largest = std::max(largest, std::abs(number));
    }
    if (largest == 0) continue;
    found.hashes.push_back(hash_of<double>(vector));
    // Squares of the numbers as they are could overflow or vanish.
    for (double& number : vector) number /= largest;
    const double scale =
        1 / std::sqrt(std::transform_reduce(vector.begin(), vector.end(), vector.begin(), 0.0));
    for (std::size_t k = 0; k < dim; ++k) found.sum_of_units[k] += vector[k] * scale;
  }
  return found;
}

}  // namespace

ModelFacts inspect(Model& model) {
  ModelFacts facts;
  facts.format = model.format();
  facts.rows = model.rows();
  facts.dim = model.dim();
  facts.precision = model.precision();
  facts.notes = model.notes();
  const std::vector<Row> rows = rows_of_words(model, facts.dropped);
  facts.words = rows.size();
  model.select(rows);

  constexpr std::size_t kBlockNumbers = std::size_t{1} << 17;
  constexpr std::size_t kBlocksAtOnce = 64;
  const std::size_t block_rows = kBlockNumbers / facts.dim + 1;
  std::vector<Hash> hashes;
  std::vector<double> sum(facts.dim);
  for (std::span<const Row> left = rows; !left.empty();) {
    const auto wave = left.first(std::min(left.size(), kBlocksAtOnce * block_rows));
    left = left.subspan(wave.size());
    std::vector<Tally> tallies((wave.size() + block_rows - 1) / block_rows);
    parallel_for(tallies.size(), [&](std::size_t i) {
      const auto rest = wave.subspan(i * block_rows);
      tallies[i] = tally(model, rest.first(std::min(rest.size(), block_rows)));
    });
    for (const Tally& found : tallies) {
      hashes.insert(hashes.end(), found.hashes.begin(), found.hashes.end());
      for (std::size_t k = 0; k < sum.size(); ++k) sum[k] += found.sum_of_units[k];
    }
  }

  facts.zero_rows = facts.words - hashes.size();
  // The square of the sum of unit vectors holds each pair's cosine twice, and 1 for each vector.
  const auto words = static_cast<double>(facts.words);
  const double cosines = std::inner_product(sum.begin(), sum.end(), sum.begin(), 0.0) -
                         static_cast<double>(hashes.size());
  facts.mean_cosine = facts.words < 2 ? std::numeric_limits<double>::quiet_NaN()
                                      : std::clamp(cosines / (words * (words - 1)), -1.0, 1.0);
  std::sort(hashes.begin(), hashes.end());
  facts.repeated_rows =
      static_cast<std::size_t>(hashes.end() - std::unique(hashes.begin(), hashes.end()));
  return facts;
}

}  // namespace rsa
