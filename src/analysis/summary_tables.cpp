#include "analysis/summary_tables.hpp"

#include <fmt/core.h>

#include <cmath>

#include "core/utf8.hpp"

namespace rsa {

std::string p_value(double p) {
  if (std::isnan(p)) return "-";
  if (p < 1e-300) return "<1e-300";
  return p < 0.001 ? fmt::format("{:.1e}", p) : rounded(p);
}

namespace {

void add_row(SummaryTable& table, std::initializer_list<std::string> cells) {
  for (const std::string& cell : cells) table.cells.push_back(printable(cell));
}

}  // namespace

std::string rounded(double value) { return std::isnan(value) ? "-" : fmt::format("{:.3f}", value); }

SummaryTable agreement_table(const MeasureAnalysis& analysis) {
  SummaryTable table = {fmt::format("{} between models, over pairs", analysis.measure.title),
                        "lrrrrr",
                        {"bucket", "samples", "pairs", "mean", "median", "sd"}};
  for (const Agreement& bucket : analysis.buckets) {
    const Summary& pairs = bucket.over_pairs;
    add_row(table, {bucket.name(), std::to_string(bucket.bucket->samples.count()),
                    std::to_string(pairs.count), rounded(pairs.mean), rounded(pairs.median),
                    rounded(pairs.sd)});
  }
  return table;
}

SummaryTable extremes_table(const Result& result, const MeasureAnalysis& analysis) {
  SummaryTable table = {
      "Closest and furthest pairs", "llrll", {"bucket", "pair", "mean", "model a", "model b"}};
  for (const Agreement& bucket : analysis.buckets) {
    const std::vector<PairAgreement> ranked = bucket.ranked();
    const auto add = [&](const char* which, const PairAgreement& pair) {
      add_row(table, {bucket.name(), which, rounded(pair.mean), result.models[pair.a],
                      result.models[pair.b]});
    };
    if (!ranked.empty()) add(ranked.size() == 1 ? "only" : "closest", ranked.front());
    if (ranked.size() > 1) add("furthest", ranked.back());
  }
  return table;
}

SummaryTable ranking_table(const Result& result, const Agreement& bucket) {
  constexpr std::size_t kEach = 5;
  const std::vector<PairAgreement> ranked = bucket.ranked();
  SummaryTable table = {ranked.size() > 2 * kEach ? "The five closest and five furthest pairs"
                                                  : "The pairs, closest first",
                        "rllrrrr",
                        {"rank", "model a", "model b", "mean", "sd", "95% interval", "samples"}};
  for (std::size_t i = 0; i < ranked.size(); ++i) {
    if (i >= kEach && i + kEach < ranked.size()) {
      if (i == kEach) add_row(table, {"…", "", "", "", "", "", ""});
      continue;
    }
    const PairAgreement& pair = ranked[i];
    const auto [low, high] = t_interval(pair);
    add_row(table, {std::to_string(i + 1), result.models[pair.a], result.models[pair.b],
                    rounded(pair.mean), rounded(pair.sd),
                    pair.count > 1 ? rounded(low) + " to " + rounded(high) : "-",
                    std::to_string(pair.count)});
  }
  return table;
}

SummaryTable comparison_table(const MeasureAnalysis& analysis) {
  SummaryTable table = {
      "Wilcoxon signed-rank tests between buckets, over the pairs' means",
      "llrrrrrl",
      {"bucket a", "bucket b", "a - b", "pairs", "V", "p", "Holm p", "method"},
      "Pairs that share a model are not independent, so these p-values tend to be too small."};
  for (const auto& [a, b, difference, test, p_holm] : analysis.comparisons) {
    const char* method = test.exact ? "exact" : "normal";
    add_row(table,
            {a, b, rounded(difference), std::to_string(test.count), fmt::format("{}", test.v),
             p_value(test.p), p_value(p_holm), test.count > 0 ? method : "-"});
  }
  return table;
}

}  // namespace rsa
