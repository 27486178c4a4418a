#pragma once

#include <span>

#include "report/analysis/summary_tables.hpp"
#include "report/analysis/target.hpp"
#include "report/analysis/tidy_table.hpp"

namespace rsa {

/// The models' scores, the best first. Its note has the ceiling, and says what the errors cover.
SummaryTable target_table(const Result& result, const TargetAnalysis& bucket);

enum class Differences {
  few,  ///< Beyond eight models, only those of the best with the next 28.
  all,
};

/// The tests between the models, the better of each two first. Without rows if there are none.
SummaryTable differences_table(const Result& result, const TargetAnalysis& bucket,
                               Differences which = Differences::few);

/// A row for each bucket and model.
void tabulate_target(const Result& result, std::span<const TargetAnalysis> buckets,
                     TidyTable& table);

/// A row for each bucket and pair of models.
void tabulate_differences(const Result& result, std::span<const TargetAnalysis> buckets,
                          TidyTable& table);

}  // namespace rsa
