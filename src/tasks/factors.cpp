#include "tasks/factors.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "base/input_error.hpp"
#include "base/option_name.hpp"
#include "base/wording.hpp"
#include "formats/results/bucket_values.hpp"
#include "report/analysis/score_files.hpp"
#include "report/factor_report.hpp"
#include "tasks/report.hpp"

namespace rsa {
namespace {

// A name that is spelled otherwise in one file would show so.
void warn_of_missing_scores(const FactorAnalysis& analysis, Observer& observer) {
  constexpr std::size_t kMostListed = 5;
  std::vector<std::string> lacking;
  for (std::size_t model = 0; model < analysis.models.size(); ++model) {
    const std::size_t missing = std::ranges::count_if(
        analysis.datasets, [&](const RankedDataset& one) { return std::isnan(one.ranks[model]); });
    if (missing > 0)
      lacking.push_back(fmt::format("{} on {}", in_quotes(analysis.models[model]), missing));
  }
  if (lacking.empty()) return;
  const std::size_t models = lacking.size();
  if (models > kMostListed) {
    lacking.resize(kMostListed);
    lacking.emplace_back("...");
  }
  observer.warning(fmt::format("scores are missing for {} on some of the {}: {}",
                               counted(models, "model"),
                               counted(analysis.datasets.size(), "dataset"), comma_list(lacking)));
}

}  // namespace

FactorStudy run_factors(const FactorOptions& options, Observer& observer) {
  if (options.scores.empty())
    throw input_error("no scores are given", "name the files that eval or extrinsic wrote");
  if (options.factors.empty()) {
    throw input_error("no factors are given",
                      fmt::format("give {} a table with a header such as model,type,dimensions",
                                  option("factors")));
  }
  const ScoreSheet sheet =
      read_score_files(options.scores, measure_names(options.metrics), &observer);
  const std::vector<Factor> factors = read_factor_table(options.factors, sheet.models, &observer);
  FactorStudy study = study_factors(sheet.models, factors, sheet.datasets, options.min_gain);
  warn_of_missing_scores(study.overall, observer);
  if (!options.out.empty()) {
    std::vector<std::filesystem::path> inputs = options.scores;
    inputs.push_back(options.factors);
    save_report(report::make_factor_report(study, inputs), options.out, options.force, inputs,
                observer);
  }
  return study;
}

}  // namespace rsa
