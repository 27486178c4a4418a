#pragma once

// Distributions that a ranker must order exactly.

#include <cmath>
#include <cstddef>
#include <random>
#include <vector>

#include "support/spaces.hpp"

namespace rsa::test {

struct Distribution {
  const char* name;
  double (*draw)(Random&);  ///< In (-2, 2), as an RSM's cells are.

  template <class T>
  std::vector<T> values(std::size_t count, Random& random) const {
    std::vector<T> drawn(count);
    for (T& value : drawn) value = static_cast<T>(draw(random));
    return drawn;
  }
};

inline std::vector<Distribution> distributions() {
  return {
      {"bell", [](Random& r) { return std::tanh(std::normal_distribution(0.1, 0.2)(r)); }},
      {"mostly_zero", [](Random& r) { return uniform(r) < 0.9 ? 0 : uniform(r); }},
      {"signed_zeros", [](Random& r) { return std::copysign(r() % 3 == 0, uniform(r) - 0.5); }},
      {"short_ties", [](Random& r) { return static_cast<double>(r() % 4000) / 4000 - 0.3; }},
      {"long_ties", [](Random& r) { return static_cast<double>(r() % 30) / 30 - 0.3; }},
      {"many_magnitudes", [](Random& r) { return std::exp2(-29 * uniform(r)); }},
      {"vanishing", [](Random& r) { return r() % 9 == 0 ? 0 : 1e-100 * (uniform(r) - 0.5); }},
      {"two_clusters", [](Random& r) { return (r() % 2 == 0 ? -1 : 1) + 1e-5 * uniform(r); }},
      {"constant", [](Random& /*r*/) { return 0.25; }},
  };
}

/// Any values in the range that centred ranks of `cells` cells have; the first model's are extreme.
inline std::vector<std::vector<std::int32_t>> rank_like(std::size_t models, std::size_t cells,
                                                        Random& random) {
  const auto most = static_cast<std::int32_t>(cells - 1);
  std::vector ranks(models, std::vector<std::int32_t>(cells, -most));
  for (std::size_t model = 1; model < models; ++model) {
    for (std::int32_t& rank : ranks[model])
      rank = std::uniform_int_distribution(-most, most)(random);
  }
  return ranks;
}

inline PairSums reference_sums(const std::vector<std::vector<std::int32_t>>& ranks) {
  PairSums sums(ranks.size());
  for (std::size_t a = 0; a < ranks.size(); ++a) {
    for (std::size_t b = a; b < ranks.size(); ++b)
      sums.at(a, b) = reference_sum(ranks[a], ranks[b]);
  }
  return sums;
}

}  // namespace rsa::test
