#include "report/analysis/factor_csv.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "report/analysis/delimited_output.hpp"

namespace rsa {
namespace {

struct CsvRow {
  std::string_view result;
  std::string_view factor = {};
  std::string_view unit = {};
  std::string_view a = {};
  std::string_view b = {};
  std::size_t n = 0;
  double value = kUndefined;
  double df = kUndefined;
  double p = kUndefined;
  double p_bonferroni = kUndefined;
};

void add(std::string& csv, const CsvRow& row) {
  csv += fmt::format("{},{},{},{},{},{},{},{},{},{}\n", row.result, text_cell(row.factor, ','),
                     text_cell(row.unit, ','), text_cell(row.a, ','), text_cell(row.b, ','), row.n,
                     number_cell(row.value), number_cell(row.df), number_cell(row.p),
                     number_cell(row.p_bonferroni));
}

void add_ranks(std::string& csv, const FactorAnalysis& analysis) {
  const auto is_rank = [](double rank) { return !std::isnan(rank); };
  for (std::size_t model = 0; model < analysis.models.size(); ++model) {
    const std::string& name = analysis.models[model];
    std::size_t count = 0;
    for (const auto& [scores, ranks] : analysis.datasets) {
      if (is_rank(ranks[model])) ++count;
      add(csv, {.result = "rank",
                .unit = scores.metric,
                .a = name,
                .b = scores.dataset,
                .n = static_cast<std::size_t>(std::ranges::count_if(ranks, is_rank)),
                .value = ranks[model]});
    }
    add(csv, {.result = "model_rank", .a = name, .n = count, .value = analysis.mean_ranks[model]});
  }
}

void add_tests(std::string& csv, const FactorEffect& effect, bool pooled) {
  const KruskalWallisTest& test = pooled ? effect.pooled : effect.by_model;
  const std::string_view unit = pooled ? "pooled" : "by_model";
  const auto size = [&](std::size_t level) {
    return pooled ? effect.levels[level].ranks : effect.levels[level].models;
  };
  const Factor& factor = effect.factor;
  add(csv, {.result = "kruskal_wallis",
            .factor = factor.name,
            .unit = unit,
            .n = test.count,
            .value = test.h,
            .df = static_cast<double>(test.freedom),
            .p = test.p});
  for (const auto& [a, b, z, p, p_bonferroni] : test.pairs) {
    add(csv, {"dunn", factor.name, unit, factor.levels[a], factor.levels[b], size(a) + size(b), z,
              kUndefined, p, p_bonferroni});
  }
}

}  // namespace

std::string factors_csv(const FactorAnalysis& analysis) {
  std::string csv = "result,factor,unit,a,b,n,value,df,p,p_bonferroni\n";
  add_ranks(csv, analysis);
  for (const FactorEffect& effect : analysis.effects) {
    for (std::size_t level = 0; level < effect.levels.size(); ++level) {
      add(csv, {.result = "level_rank",
                .factor = effect.factor.name,
                .a = effect.factor.levels[level],
                .n = effect.levels[level].ranks,
                .value = effect.levels[level].mean_rank});
    }
    add_tests(csv, effect, true);
    add_tests(csv, effect, false);
  }
  for (const auto& [a, b, correlation] : analysis.correlations) {
    add(csv, {.result = "spearman",
              .a = analysis.datasets[a].scores.dataset,
              .b = analysis.datasets[b].scores.dataset,
              .n = correlation.count,
              .value = correlation.rho,
              .p = correlation.p});
  }
  return csv;
}

}  // namespace rsa
