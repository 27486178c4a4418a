#pragma once

#include <span>
#include <string>

#include "report/analysis/analysis.hpp"
#include "report/analysis/layers.hpp"
#include "report/analysis/word_agreement.hpp"
#include "report/look.hpp"

namespace rsa::report {

struct Figure {
  std::string svg;      ///< Empty if there is nothing to draw.
  std::string caption;  ///< How to read it, or why there is none.
};

/// For the caption of a figure whose result has ranks but no counts.
inline constexpr const char* kRanksCaption =
    " No counts are known: ranks go by the lexicon’s rates or, without a lexicon, by the first "
    "model’s row order.";

inline constexpr const char* kMissingCaption = " Grey cells have no value.";
inline constexpr const char* kCeilingCaption =
    " The grey band is the noise ceiling, between whose bounds the true model would score.";

/// The heading of a figure of that bucket.
std::string bucket_title(const Agreement& bucket);

/// A dot or a cell for each pair, with the models' tree.
Figure correlation_plot(const Look& look, const Measure& measure, const Agreement& bucket);

/// The models in two dimensions, by classical multidimensional scaling.
Figure model_map(const Look& look, const Measure& measure, const Agreement& bucket);

struct GridStyle {
  std::string title;
  std::string quantity;               ///< What the colours stand for.
  bool runs_upwards = false;          ///< The first row is the lowest.
  bool has_trivial_diagonal = false;  ///< Its values are not written.
};

/// A heat map, with its values where they fit.
std::string grid_plot(const Grid& grid, const ColourScale& scale, const GridStyle& style);

/// Each model of one group against each of another, or of the same.
Figure layer_map(const Look& look, const Measure& measure, const Agreement& bucket,
                 const ModelSet& rows, const ModelSet& columns);

/// The means within and between the groups, of which there must be one.
Figure group_map(const Look& look, const Measure& measure, const Agreement& bucket);

/// What holds zero and all that those figures show, so that they can share an axis.
Interval range_of(std::span<const Curves> figures);
Interval range_of(std::span<const TargetAnalysis> buckets);

/// A bar for each model. `spearman` is of the same bucket.
Figure target_plot(const Look& look, const TargetAnalysis& target, Interval range,
                   const Agreement& spearman);

Figure curve_plot(const Curves& curves, Interval range, const Measure& measure,
                  const Agreement& bucket);

/// A box plot of the pairs' means for each bucket.
Figure spread_plot(const MeasureAnalysis& analysis);

/// Each bucket's mean against the frequency of its words.
Figure frequency_plot(const MeasureAnalysis& analysis);

/// Each word's mean against its own frequency.
Figure word_plot(const Result& result, const BucketWords& bucket);

}  // namespace rsa::report
