#pragma once

#include "report/analysis/factor_study.hpp"
#include "report/figures.hpp"

namespace rsa::report {

/// A box plot of each model's ranks, the best first.
Figure model_ranks_plot(const FactorAnalysis& analysis);

/// A box plot of the ranks at each level of that factor.
Figure factor_plot(const FactorAnalysis& analysis, std::size_t factor);

/// Likewise, with a panel for each task.
Figure task_plot(const FactorStudy& study, std::size_t factor);

/// A heat map of Spearman's rho between the datasets.
Figure dataset_map(const FactorAnalysis& analysis);

Figure tree_plot(const RegressionTree& tree);

}  // namespace rsa::report
