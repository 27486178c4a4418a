#pragma once

#include <span>
#include <string>
#include <vector>

#include "report/analysis/analysis.hpp"
#include "report/analysis/word_agreement.hpp"

namespace rsa {

/// A table for people to read, in a terminal or on a page.
struct SummaryTable {
  std::string title;
  std::string alignment;           ///< An 'l' or an 'r' for each column.
  std::vector<std::string> cells;  ///< Row by row, the header first.
  std::string note = {};

  bool has_rows() const { return cells.size() > alignment.size(); }
};

/// Three decimals, or a dash for NaN.
std::string rounded(double value);
std::string rounded(Interval interval);

/// Likewise, but two digits and an exponent if it is small.
std::string p_value(double p);

/// The mean, median and sd over the pairs of each bucket.
SummaryTable agreement_table(const MeasureAnalysis& analysis);

/// Each measure's mean on each bucket. Without rows if there is only one measure.
SummaryTable measures_table(std::span<const MeasureAnalysis> analyses);

/// How the Mantel tests of each bucket came out. Without rows if the measure has none.
SummaryTable mantel_table(const Result& result, const MeasureAnalysis& analysis);

/// Up to `each` of the words that the models agree on most, and as many that they agree on least.
SummaryTable words_table(const Result& result, const BucketWords& bucket, std::size_t each);

/// The closest and the furthest pair of each bucket.
SummaryTable extremes_table(const Result& result, const MeasureAnalysis& analysis);

/// One bucket's pairs with their intervals: the closest and furthest five.
SummaryTable ranking_table(const Result& result, const Agreement& bucket);

SummaryTable comparison_table(const MeasureAnalysis& analysis);

}  // namespace rsa
