#pragma once

// The numbers of the figures that set groups against each other, as the report and Python draw
// them.

#include <span>
#include <string>
#include <utility>
#include <vector>

#include "report/analysis/analysis.hpp"
#include "report/analysis/estimate.hpp"
#include "report/analysis/model_sets.hpp"
#include "report/analysis/target.hpp"

namespace rsa {

struct Grid {
  Labels rows;
  Labels columns;
  std::vector<double> values;  ///< Row by row. They may be NaN.
};

/// That part of mean_matrix().
Grid layer_grid(const Result& result, const Agreement& bucket, const ModelSet& rows,
                const ModelSet& columns);

/// The means within and between all groups. A group of one has none within.
Grid group_grid(const Result& result, const Agreement& bucket);

struct Curve {
  std::string name;
  std::vector<Estimate> points;  ///< One for each layer.
};

struct Curves {
  Labels layers;
  std::vector<Curve> lines;
  Interval ceiling = {};  ///< NaN if there is none.
};

/// Each layer's agreement with each of `against`; with a group, its mean over the members.
Curves layer_curves(const Result& result, const Measure& measure, const Agreement& bucket,
                    const ModelSet& layers, std::span<const ModelSet> against);

/// One line: each layer's score, with the noise ceiling.
Curves target_curves(const Result& result, const TargetAnalysis& target, const ModelSet& layers);

/// The scores in that order of the models: all, or the best if they would not fit a page.
std::vector<TargetScore> scores_to_draw(const TargetAnalysis& target,
                                        std::span<const std::size_t> order);

/// "*" if it is significantly above zero, and " †" if below the ceiling.
std::string marks_of(const TargetAnalysis& target, const TargetScore& score);

/// Which figures there are of each bucket.
struct LayerChoice {
  std::vector<std::pair<ModelSet, ModelSet>> maps;  ///< The rows, and the columns.
  std::vector<ModelSet> layered;                    ///< Each gets curves.
  std::vector<ModelSet> against;
  std::string note = {};  ///< Says what was left out for lack of room, if anything was.
};

/// From the values of the options `layers` and `against`, each of which may be empty. Throws
/// InputError.
LayerChoice choose_layers(const Result& result, std::span<const std::string> layers,
                          std::span<const std::string> against);

}  // namespace rsa
