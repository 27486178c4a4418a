#pragma once

#include <cstdint>
#include <span>
#include <string>

#include "report/analysis/factor_study.hpp"
#include "report/analysis/summary_tables.hpp"

namespace rsa {

inline constexpr const char* kSameWithTasks =
    "With the task as a further factor, the tree stays the same.";

/// Names the datasets that could not be ranked.
std::string left_out_sentence(const FactorAnalysis& analysis);

SummaryTable mean_ranks_table(const FactorAnalysis& analysis);
SummaryTable effects_table(const FactorAnalysis& analysis);
SummaryTable task_effects_table(std::span<const TaskFactors> tasks);
SummaryTable levels_table(const FactorEffect& effect);
/// The pairs of that factor's levels that either test tells apart, within each task.
SummaryTable task_dunn_table(std::span<const TaskFactors> tasks, std::size_t factor);

/// These two keep the `most` rows that tell most. With two levels Dunn's test is Kruskal and
/// Wallis's, and has no rows.
SummaryTable dunn_table(const FactorEffect& effect, std::size_t most = SIZE_MAX);
SummaryTable correlations_table(const FactorAnalysis& analysis, std::size_t most = SIZE_MAX);

/// For a terminal. Long lists are cut to their most telling rows.
std::string factor_tables(const FactorAnalysis& analysis);
std::string factor_tables(const FactorStudy& study);

}  // namespace rsa
