#include "report/analysis/target_tables.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <functional>

#include "base/input_error.hpp"
#include "base/option_name.hpp"
#include "base/utf8.hpp"
#include "base/wording.hpp"

namespace rsa {
namespace {

std::string what_errors_cover(const Result& result, const TargetAnalysis& bucket) {
  const std::string advice = option("bootstrap", "1000");
  if (!bucket.varies_words && !bucket.varies_members) {
    return fmt::format("Errors and tests need a run with {}.", advice);
  }
  const std::string members =
      fmt::format("the target's {} models", result.method.target_models.size());
  const std::string test = fmt::format("t tests with {} df", bucket.freedom);
  if (!bucket.varies_words) {
    return fmt::format("Errors and {} are over {}, for these words only; {} resamples words too.",
                       test, members, advice);
  }
  const std::size_t replicates = result.method.bootstrap;
  return fmt::format("Errors and {} are over {}{}.", test,
                     bucket.varies_members ? members + " and " : "",
                     replicates > 0 ? fmt::format("the words, resampled {} times", replicates)
                                    : counted(bucket.bucket->samples.count(), "sample"));
}

}  // namespace

SummaryTable target_table(const Result& result, const TargetAnalysis& bucket) {
  SummaryTable table = {fmt::format("Spearman's rho with {} in {}", in_quotes(result.method.target),
                                    in_quotes(bucket.name())),
                        "lrrrr",
                        {"model", "mean", "se", "95% interval", "p above zero"},
                        what_errors_cover(result, bucket)};
  if (bucket.varies_members) {
    table.alignment += 'r';
    table.cells.emplace_back("p off ceiling");
    table.note =
        fmt::format("The noise ceiling is {} to {}; models are tested against the first.\n{}",
                    rounded(bucket.ceiling.low), rounded(bucket.ceiling.high), table.note);
  }
  for (const TargetScore& score : best_first(bucket)) {
    table.cells.insert(table.cells.end(),
                       {printable(result.models[score.model]), rounded(score.mean),
                        rounded(score.se), rounded(score.interval), p_value(score.p_zero)});
    if (bucket.varies_members) table.cells.push_back(p_value(score.p_ceiling));
  }
  return table;
}

SummaryTable differences_table(const Result& result, const TargetAnalysis& bucket,
                               Differences which) {
  constexpr std::size_t kFew = 28;
  std::vector<std::size_t> standing(result.models.size());
  std::size_t next = 0;
  for (const TargetScore& score : best_first(bucket)) standing[score.model] = next++;
  std::vector<TargetDifference> pairs = bucket.pairs;
  std::erase_if(pairs, [](const TargetDifference& pair) { return std::isnan(pair.difference); });
  for (TargetDifference& pair : pairs) {
    if (standing[pair.a] > standing[pair.b]) std::swap(pair.a, pair.b);
  }
  std::ranges::sort(pairs, {}, [&](const TargetDifference& pair) {
    return std::pair(standing[pair.a], standing[pair.b]);
  });

  SummaryTable table = {fmt::format("Differences in rho with {} in {}",
                                    in_quotes(result.method.target), in_quotes(bucket.name())),
                        "llrrrr",
                        {"better model", "worse model", "difference", "se", "p", "p (FDR)"},
                        fmt::format("Two-sided; the false discovery rate is over {}.",
                                    counted(pairs.size(), "pair"))};
  if (which == Differences::few && pairs.size() > kFew) {
    pairs.resize(kFew);
    std::erase_if(pairs, [&](const TargetDifference& pair) { return standing[pair.a] > 0; });
    table.note += fmt::format(" A summary with {} lists them all.", option("differences"));
  }
  for (const TargetDifference& pair : pairs) {
    table.cells.insert(table.cells.end(),
                       {printable(result.models[pair.a]), printable(result.models[pair.b]),
                        rounded(std::abs(pair.difference)), rounded(pair.se), p_value(pair.p),
                        p_value(pair.p_fdr)});
  }
  return table;
}

void tabulate_target(const Result& result, std::span<const TargetAnalysis> buckets,
                     TidyTable& table) {
  table.header({"bucket", "model", "mean", "se", "ci_low", "ci_high", "p_zero", "p_ceiling",
                "ceiling_low", "ceiling_high", "df"});
  for (const TargetAnalysis& bucket : buckets) {
    for (const TargetScore& score : bucket.models) {
      table.row({bucket.name(), result.models[score.model], score.mean, score.se,
                 score.interval.low, score.interval.high, score.p_zero, score.p_ceiling,
                 bucket.ceiling.low, bucket.ceiling.high, score.freedom});
    }
  }
}

void tabulate_differences(const Result& result, std::span<const TargetAnalysis> buckets,
                          TidyTable& table) {
  table.header({"bucket", "model_a", "model_b", "difference", "se", "p", "p_fdr"});
  for (const TargetAnalysis& bucket : buckets) {
    for (const TargetDifference& pair : bucket.pairs) {
      table.row({bucket.name(), result.models[pair.a], result.models[pair.b], pair.difference,
                 pair.se, pair.p, pair.p_fdr});
    }
  }
}

}  // namespace rsa
