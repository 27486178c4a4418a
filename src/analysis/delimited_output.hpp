#pragma once

#include <span>
#include <string>
#include <string_view>

#include "analysis/analysis.hpp"

// Numbers are written with the digits that read back to the same double. A name that a spreadsheet
// would take for a formula gets an apostrophe in front.

namespace rsa {

std::string text_cell(std::string_view name, char separator);

/// Empty for NaN.
std::string number_cell(double value);

/// A header, then a row for each measure, bucket and pair. NaN is an empty cell.
std::string pairs_csv(const Result& result, std::span<const MeasureAnalysis> analyses);

/// For each pair and bucket, with tabs between: the two names, the mean of Spearman's rho, the
/// bucket, and the number of samples whose nominal p exceeds 0.05.
std::string chosen_pairs_tsv(const Result& result, std::span<const ModelPair> pairs);

}  // namespace rsa
