#include "analysis/delimited_output.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "core/utf8.hpp"

namespace rsa {

std::string text_cell(std::string_view name, char separator) {
  std::string text = printable(name);
  const std::size_t start = text.find_first_not_of(' ');
  if (start != std::string::npos && text.find_first_of("=+-@") == start) text = '\'' + text;
  if (text.find_first_of(std::string{'"', separator}) == std::string::npos) return text;
  std::string quoted = "\"";
  for (const char c : text) quoted.append(c == '"' ? 2 : 1, c);
  return quoted + '"';
}

std::string number_cell(double value) { return std::isnan(value) ? "" : fmt::format("{}", value); }

std::string pairs_csv(const Result& result, std::span<const MeasureAnalysis> analyses) {
  std::string csv = "bucket,measure,model_a,model_b,mean,sd,ci_low,ci_high,samples\n";
  for (const MeasureAnalysis& analysis : analyses) {
    for (const Agreement& bucket : analysis.buckets) {
      for (const PairAgreement& pair : bucket.pairs) {
        const Interval interval = t_interval(pair);
        csv += fmt::format("{},{},{},{},{},{},{},{},{}\n", text_cell(bucket.name(), ','),
                           analysis.measure.name, text_cell(result.models[pair.a], ','),
                           text_cell(result.models[pair.b], ','), number_cell(pair.mean),
                           number_cell(pair.sd), number_cell(interval.low),
                           number_cell(interval.high), pair.count);
      }
    }
  }
  return csv;
}

std::string chosen_pairs_tsv(const Result& result, std::span<const ModelPair> pairs) {
  std::string tsv;
  for (const ModelPair& pair : pairs) {
    for (const BucketResult& bucket : result.buckets) {
      const std::size_t words = bucket.samples.sample_size;
      const std::vector<double> series = series_of(pair, bucket.spearman, result.models.size());
      const auto insignificant = std::ranges::count_if(
          series, [&](double rho) { return nominal_p(rho, words * (words - 1) / 2) > 0.05; });
      tsv += fmt::format("{}\t{}\t{}\t{}\t{}\n", text_cell(result.models[pair.a], '\t'),
                         text_cell(result.models[pair.b], '\t'), summarise(series).mean,
                         text_cell(bucket.samples.bucket, '\t'), insignificant);
    }
  }
  return tsv;
}

}  // namespace rsa
