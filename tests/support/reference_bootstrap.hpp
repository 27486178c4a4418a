#pragma once

#include <span>
#include <vector>

#include "compare/resampling.hpp"
#include "support/reference.hpp"

namespace rsa::test {

/// All pairs' rho with each word written out as often as it is drawn, less the cells between two
/// copies of one word. `squares` are the models' similarities.
inline Vector reference_resampled_spearman(const std::vector<Matrix>& squares,
                                           std::span<const DrawCount> counts) {
  std::vector<std::size_t> drawn;
  for (std::size_t word = 0; word < counts.size(); ++word)
    drawn.insert(drawn.end(), counts[word], word);
  std::vector<Vector> rsms;
  for (const Matrix& square : squares) {
    Vector& cells = rsms.emplace_back();
    for (std::size_t i = 0; i < drawn.size(); ++i) {
      for (std::size_t j = i + 1; j < drawn.size(); ++j) {
        if (drawn[i] != drawn[j]) cells.push_back(square[drawn[i]][drawn[j]]);
      }
    }
  }
  return reference_spearman_of_rsms(rsms);
}

}  // namespace rsa::test
