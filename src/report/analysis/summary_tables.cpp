#include "report/analysis/summary_tables.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "base/input_error.hpp"
#include "base/option_name.hpp"
#include "base/utf8.hpp"
#include "base/wording.hpp"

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

void add_gap(SummaryTable& table) {
  table.cells.emplace_back("…");
  table.cells.resize(table.cells.size() + table.alignment.size() - 1);
}

void add_column(SummaryTable& table, char alignment, std::string heading) {
  table.alignment += alignment;
  table.cells.push_back(std::move(heading));
}

// Two digits, rounded up, so that it stays a bound.
std::string bound_cell(double bound) {
  if (std::isnan(bound)) return "-";
  if (bound == 0 || std::isinf(bound)) return fmt::format("{}", bound);
  const double unit = std::pow(10, std::floor(std::log10(bound)) - 1);
  return fmt::format("{:.1e}", std::ceil(bound / unit) * unit);
}

std::string out_of(std::size_t some, std::size_t all) { return fmt::format("{} of {}", some, all); }

std::string whole_or_dash(const std::optional<std::uint64_t>& number) {
  return number ? std::to_string(*number) : "-";
}

}  // namespace

std::string rounded(double value) { return std::isnan(value) ? "-" : fmt::format("{:.3f}", value); }

std::string rounded(Interval interval) {
  return std::isnan(interval.low) ? "-" : rounded(interval.low) + " to " + rounded(interval.high);
}

SummaryTable agreement_table(const MeasureAnalysis& analysis) {
  SummaryTable table = {fmt::format("{} between models, over pairs", analysis.title),
                        "lrrrrr",
                        {"bucket", "samples", "pairs", "mean", "median", "sd"}};
  const bool has_bound = analysis.buckets.front().bound.has_value();
  if (has_bound) add_column(table, 'r', "error bound");
  for (const Agreement& bucket : analysis.buckets) {
    const Summary& pairs = bucket.over_pairs;
    add_row(table, {bucket.name(), std::to_string(bucket.bucket->samples.count()),
                    std::to_string(pairs.count), rounded(pairs.mean), rounded(pairs.median),
                    rounded(pairs.sd)});
    if (has_bound) add_row(table, {bound_cell(bucket.bound.value_or(kUndefined))});
  }
  return table;
}

SummaryTable measures_table(std::span<const MeasureAnalysis> analyses) {
  SummaryTable table = {"The result's measures: means over pairs",
                        "l",
                        {"bucket"},
                        fmt::format("{}, or {}, gives any of them in full.",
                                    option("measures", "NAME"), option("measures", "all"))};
  if (analyses.size() < 2) return table;
  for (const MeasureAnalysis& analysis : analyses) {
    add_column(table, 'r', std::string(analysis.measure.name));
  }
  bool pairs_differ = false;
  for (std::size_t i = 0; i < analyses.front().buckets.size(); ++i) {
    const Agreement& spearman = analyses.front().buckets[i];
    add_row(table, {spearman.name()});
    for (const MeasureAnalysis& analysis : analyses) {
      const Summary& pairs = analysis.buckets.at(i).over_pairs;
      add_row(table, {rounded(pairs.mean)});
      pairs_differ = pairs_differ || pairs.count != spearman.over_pairs.count;
    }
  }
  if (pairs_differ) table.note.insert(0, "Not all have a value for the same pairs. ");
  return table;
}

SummaryTable mantel_table(const Result& result, const MeasureAnalysis& analysis) {
  const std::size_t permutations = result.method.permutations;
  SummaryTable table = {fmt::format("Mantel tests of each sample and pair, one-sided, with {}",
                                    counted(permutations, "permutation")),
                        "lrrrr",
                        {"bucket", "significant tests", "pairs always so", "median p", "largest p"},
                        fmt::format("Significant is p <= 0.05, uncorrected, as 1 test in 20 is by "
                                    "chance. No p can be below {}.",
                                    p_value(least_p(permutations)))};
  for (const Agreement& bucket : analysis.buckets) {
    if (!bucket.mantel) continue;
    const std::size_t always = std::ranges::count_if(bucket.pairs, [](const PairAgreement& pair) {
      return pair.mantel && pair.mantel->largest_p <= kSignificanceLevel;
    });
    add_row(table, {bucket.name(), out_of(bucket.mantel->significant, bucket.mantel->tests),
                    out_of(always, bucket.over_pairs.count), p_value(bucket.mantel->median_p),
                    p_value(bucket.mantel->largest_p)});
  }
  return table;
}

SummaryTable words_table(const Result& result, const BucketWords& bucket, std::size_t each) {
  const auto is_known = [&](auto has) { return std::ranges::any_of(result.word_facts, has); };
  const bool has_count = is_known([](const WordFacts& facts) { return facts.count.has_value(); });
  const bool has_rank =
      !has_count && is_known([](const WordFacts& facts) { return facts.rank.has_value(); });
  const bool has_pos = is_known([](const WordFacts& facts) { return !facts.pos.empty(); });
  SummaryTable table = {fmt::format("Words of {} that the models agree on most and least",
                                    in_quotes(bucket.bucket->samples.bucket)),
                        "rlrrr",
                        {"place", "word", "mean", "sd", "pairs"}};
  if (has_count) add_column(table, 'r', "count");
  if (has_rank) add_column(table, 'r', "frequency rank");
  if (has_pos) add_column(table, 'l', "pos");
  std::size_t next = 0;
  for (const std::size_t place : bucket.ends(each)) {
    if (std::exchange(next, place + 1) != place) add_gap(table);
    const WordAgreement& word = bucket.words[place];
    const WordFacts& facts = result.word_facts[word.word];
    add_row(table, {std::to_string(place + 1), result.words[word.word], rounded(word.mean),
                    rounded(word.sd), std::to_string(word.pairs)});
    if (has_count || has_rank)
      add_row(table, {whole_or_dash(has_count ? facts.count : facts.rank)});
    if (has_pos) add_row(table, {facts.pos.empty() ? "-" : facts.pos});
  }
  if (bucket.defined < bucket.words.size()) {
    table.note = fmt::format(
        "Left out: {} with no value, for want of two models whose similarities to it vary.",
        counted(bucket.words.size() - bucket.defined, "word"));
  }
  return table;
}

SummaryTable extremes_table(const Result& result, const MeasureAnalysis& analysis) {
  SummaryTable table = {
      "Closest and furthest pairs", "llrll", {"bucket", "pair", "mean", "model a", "model b"}};
  if (analysis.buckets.front().pairs.front().se) {
    add_column(table, 'r', "bootstrap se");
    add_column(table, 'r', "95% interval");
  }
  for (const Agreement& bucket : analysis.buckets) {
    const std::vector<PairAgreement> ranked = bucket.ranked();
    const auto add = [&](const char* which, const PairAgreement& pair) {
      add_row(table, {bucket.name(), which, rounded(pair.mean), result.models[pair.a],
                      result.models[pair.b]});
      if (pair.se) add_row(table, {rounded(*pair.se), rounded(pair.interval)});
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
  if (bucket.mantel) add_column(table, 'r', "samples with Mantel p <= 0.05");
  for (std::size_t i = 0; i < ranked.size(); ++i) {
    if (i >= kEach && i + kEach < ranked.size()) {
      if (i == kEach) add_gap(table);
      continue;
    }
    const PairAgreement& pair = ranked[i];
    add_row(table, {std::to_string(i + 1), result.models[pair.a], result.models[pair.b],
                    rounded(pair.mean), rounded(pair.sd), rounded(pair.interval),
                    std::to_string(pair.count)});
    if (pair.mantel) add_row(table, {out_of(pair.mantel->significant, pair.mantel->tests)});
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
