#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "report/analysis/analysis.hpp"
#include "report/analysis/clustering.hpp"
#include "report/analysis/model_sets.hpp"
#include "report/colours.hpp"

namespace rsa::report {

enum class ModelOrder {
  tree,    ///< One tree for all figures, of Spearman's rho averaged over the buckets.
  bucket,  ///< Each figure has the tree of its own values.
  list,
};

struct LookOptions {
  ModelOrder order = ModelOrder::tree;
  std::optional<Interval> scale = {};  ///< By default, it holds every pair's mean.
};

/// Neighbours in an order that are of one group.
struct Run {
  std::size_t group = 0;  ///< Its position in Look::groups.
  std::size_t first = 0;
  std::size_t count = 0;
};

/// What all figures of a report share. It points into the result.
struct Look {
  /// `shown` are the measures that the colours must cover.
  Look(const Result& of, const MeasureAnalysis& spearman, std::span<const MeasureAnalysis> shown,
       const LookOptions& options = {});

  /// The order of the models in a figure of that bucket.
  Arrangement arrangement(const Agreement& bucket) const;
  /// Says what a figure of that measure has along its tree.
  std::string tree_title(const Measure& measure) const;

  /// Grey for a model in no group, if others are in one.
  std::string_view colour_of(std::size_t model) const;
  /// Whether there are groups, and a colour for each.
  bool colours_groups() const { return !groups.empty() && groups.size() <= kSeriesColours.size(); }
  /// The models' names, less their groups' where a colour tells those.
  std::vector<std::string> names_beside_colours() const;
  std::vector<Run> runs_in(std::span<const std::size_t> models) const;

  const Result& result;
  std::vector<std::string> names;  ///< The models', as they are to be shown.
  std::vector<ModelSet> groups;
  std::vector<std::optional<std::size_t>> group_of;  ///< By model.
  ModelOrder order;
  Arrangement common;  ///< Empty for ModelOrder::bucket.
  ColourScale scale;
};

}  // namespace rsa::report
