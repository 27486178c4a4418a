#pragma once

// What an engine can work out for a sample besides the sums of rank products. The measures (see
// measures/table.hpp) are made from these, so an engine knows none of them.

#include <cstddef>
#include <cstdint>
#include <map>
#include <utility>
#include <vector>

#include "compare/pair_sums.hpp"

namespace rsa {

struct WantedStatistics {
  bool levels = false;
  bool concordance = false;
  std::size_t neighbours = 0;  ///< Fewer than any sample has words.
  std::size_t permutations = 0;
  bool per_word = false;
  std::size_t replicates = 0;            ///< Resamplings of the words.
  std::vector<std::size_t> target = {};  ///< Its models, in ascending order.
  // Of RowStatistics.
  bool gram_products = false;
  bool nuclear_norms = false;
  bool canonical_means = false;

  bool go_word_by_word() const { return per_word || neighbours > 0; }
  bool take_components() const { return nuclear_norms || canonical_means; }
  bool go_by_rows() const { return gram_products || take_components(); }
};

/// Of RSMs that were rounded to whole levels (see levels.hpp).
struct LevelSums {
  PairSums products;               ///< Over the cells above the diagonal.
  std::vector<std::int64_t> rows;  ///< [model, word]: the sum of a word's cells with all others.
  std::vector<double> diagonals;   ///< [model, word].
};

/// Of the sample's rows, less each column's mean and in any unit, whatever the geometry. They use
/// no RSM, and take the steps of row_steps.hpp on either engine. Each [model, model] is 0 for a
/// model whose rows are all equal, and for a given matrix.
struct RowStatistics {
  /// Summed over the cells of two Gram matrices.
  std::vector<double> gram_products;
  /// Likewise without the diagonal, once the rest of each row and column is centred. 0 for a model
  /// of which that leaves only rounding.
  std::vector<double> hollow_products;
  /// The sum of the singular values of X'Y.
  std::vector<double> nuclear_norms;
  /// The mean canonical correlation of the leading principal components.
  std::vector<double> canonical_means;
  /// Per model, with those: whether rounding decides which components lead.
  std::vector<bool> has_close_lead;
};

using PairReplicates = std::map<std::pair<std::size_t, std::size_t>, std::vector<float>>;

/// Each is empty unless it is wanted.
struct SampleStatistics {
  LevelSums levels;
  /// The pairs of cells that two RSMs order alike, less those that they order in opposite ways.
  PairSums concordance;
  /// Summed over the words: how many of a word's nearest neighbours two models share.
  PairSums shared_neighbours;
  /// For a < b: the permutations of b's words whose sum of rank products is at least the observed.
  PairSums permutation_hits;
  /// [word, pair]: rho of a word's cells with the others. The pairs run (0, 1), (0, 2) ... (1, 2)
  std::vector<float> word_spearman;
  RowStatistics rows = {};
  /// [model, model] for a <= b: the sd of rho over the replicates in which it is defined.
  std::vector<double> spearman_sd = {};
  /// Each replicate's rho, for the study's models a < b of which either is in the target.
  PairReplicates target_spearman = {};
  /// Of a target of several models: the lower bound and the upper. The host works them out.
  std::vector<double> noise_ceiling = {};
};

}  // namespace rsa
