#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <vector>

#include "report/analysis/factor_table.hpp"
#include "report/analysis/rank_tests.hpp"

// Which properties of models go with better scores, after Lenci et al. (2022), section 4.3.

namespace rsa {

struct DatasetScores {
  std::string dataset;
  std::string metric;
  std::vector<double> by_model;  ///< Higher is better. NaN where a model has no score.
  std::string task = {};
};

struct RankedDataset {
  DatasetScores scores;
  /// By model: 1 for the best, NaN without a score. If only m of M models have one, the ranks are
  /// multiplied by (M + 1) / (m + 1), so that every dataset has the same mean rank.
  std::vector<double> ranks;
};

struct LevelRanks {
  std::size_t models = 0;  ///< Those with a rank.
  std::size_t ranks = 0;
  double mean_rank = kUndefined;
};

struct FactorEffect {
  Factor factor;
  std::vector<LevelRanks> levels;
  /// On every rank of every model, as in the paper. A model's ranks are not independent, so its p
  /// values are too small for claims about the kind of model.
  KruskalWallisTest pooled;
  KruskalWallisTest by_model;  ///< On each model's mean rank.
};

struct DatasetCorrelation {
  std::size_t a = 0;  ///< Indexes FactorAnalysis::datasets.
  std::size_t b = 0;
  RankCorrelation over_models;
};

struct FactorAnalysis {
  std::vector<std::string> models;
  std::vector<RankedDataset> datasets;  ///< Those on which two or more models have a score.
  std::vector<std::string> left_out;    ///< The others.
  std::vector<double> mean_ranks;       ///< By model. NaN if it has no rank.
  std::vector<FactorEffect> effects;
  std::vector<DatasetCorrelation> correlations;  ///< Of every two datasets, with a < b.
};

/// `factors` and `scores` must both be in the order of `models`. Give one metric of each dataset.
FactorAnalysis analyse_factors(std::span<const std::string> models, std::span<const Factor> factors,
                               std::span<const DatasetScores> scores);

}  // namespace rsa
