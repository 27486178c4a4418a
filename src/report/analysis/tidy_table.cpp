#include "report/analysis/tidy_table.hpp"

#include "formats/results/coverage.hpp"

namespace rsa {

void tabulate_pairs(const Result& result, std::span<const MeasureAnalysis> analyses,
                    TidyTable& table) {
  using Whole = TidyTable::Whole;
  const Qualifiers& has = analyses.front().buckets.front();
  std::vector<std::string_view> names = {"bucket", "measure", "model_a", "model_b", "mean",
                                         "sd",     "ci_low",  "ci_high", "samples"};
  if (has.mantel) names.insert(names.end(), {"significant", "median_p", "largest_p"});
  if (has.bound) names.emplace_back("bound");
  const bool has_se = analyses.front().buckets.front().pairs.front().se.has_value();
  if (has_se) names.emplace_back("se");
  const bool lacks_words = !values_in(result.buckets.front(), kWordsUsedName).empty();
  if (lacks_words) names.push_back(kWordsUsedName);
  table.header(names);
  for (const MeasureAnalysis& analysis : analyses) {
    for (const Agreement& bucket : analysis.buckets) {
      for (const PairAgreement& pair : bucket.pairs) {
        std::vector<TidyTable::Cell> cells = {bucket.name(),
                                              analysis.measure.name,
                                              result.models[pair.a],
                                              result.models[pair.b],
                                              pair.mean,
                                              pair.sd,
                                              pair.interval.low,
                                              pair.interval.high,
                                              Whole(pair.count)};
        if (const auto& tests = pair.mantel; has.mantel && tests) {
          cells.insert(cells.end(), {Whole(tests->significant), tests->median_p, tests->largest_p});
        } else if (has.mantel) {
          cells.insert(cells.end(), {Whole(), kUndefined, kUndefined});
        }
        if (has.bound) cells.emplace_back(pair.bound.value_or(kUndefined));
        if (has_se) cells.emplace_back(pair.se.value_or(kUndefined));
        if (lacks_words)
          cells.emplace_back(mean_words_used(*bucket.bucket, pair, result.models.size()));
        table.row(cells);
      }
    }
  }
}

void tabulate_words(const Result& result, std::span<const BucketWords> buckets,
                    std::optional<std::size_t> each, TidyTable& table) {
  using Whole = TidyTable::Whole;
  table.header(
      {"bucket", "word", "mean", "sd", "pairs", "samples", "count", "frequency_rank", "pos"});
  for (const BucketWords& bucket : buckets) {
    for (const std::size_t place : bucket.ends(each)) {
      const WordAgreement& word = bucket.words[place];
      const WordFacts& facts = result.word_facts[word.word];
      table.row({bucket.bucket->samples.bucket, result.words[word.word], word.mean, word.sd,
                 Whole(word.pairs), Whole(word.samples), facts.count, facts.rank, facts.pos});
    }
  }
}

}  // namespace rsa
