#include "report/analysis/delimited_output.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "base/utf8.hpp"
#include "formats/results/coverage.hpp"
#include "io/formula_cell.hpp"

namespace rsa {
namespace {

std::string csv_cell(const TidyTable::Cell& cell) {
  if (const auto* text = std::get_if<std::string_view>(&cell)) return text_cell(*text, ',');
  if (const auto* number = std::get_if<double>(&cell)) return number_cell(*number);
  const auto& whole = std::get<TidyTable::Whole>(cell);
  return whole ? std::to_string(*whole) : "";
}

}  // namespace

std::string text_cell(std::string_view name, char separator) {
  std::string text = printable(name);
  if (is_formula(text, " ")) text = '\'' + text;
  if (text.find_first_of(std::string{'"', separator}) == std::string::npos) return text;
  std::string quoted = "\"";
  for (const char c : text) quoted.append(c == '"' ? 2 : 1, c);
  return quoted + '"';
}

std::string number_cell(double value) { return std::isnan(value) ? "" : fmt::format("{}", value); }

void CsvTable::header(const std::vector<std::string_view>& names) {
  row({names.begin(), names.end()});
}

void CsvTable::row(const std::vector<Cell>& cells) {
  for (const Cell& cell : cells) text += csv_cell(cell) + (&cell == &cells.back() ? '\n' : ',');
}

std::string pairs_csv(const Result& result, std::span<const MeasureAnalysis> analyses) {
  CsvTable table;
  tabulate_pairs(result, analyses, table);
  return std::move(table.text);
}

std::string words_csv(const Result& result, std::span<const BucketWords> buckets,
                      std::optional<std::size_t> each) {
  CsvTable table;
  tabulate_words(result, buckets, each, table);
  return std::move(table.text);
}

std::string chosen_pairs_tsv(const Result& result, const Measure& measure,
                             std::span<const ModelPair> pairs) {
  const std::size_t models = result.models.size();
  std::string tsv;
  for (const ModelPair& pair : pairs) {
    for (const BucketResult& bucket : result.buckets) {
      const std::vector<double> series = series_of(pair, values_in(bucket, measure.name), models);
      tsv += fmt::format("{}\t{}\t{}\t{}", text_cell(result.models[pair.a], '\t'),
                         text_cell(result.models[pair.b], '\t'), summarise(series).mean,
                         text_cell(bucket.samples.bucket, '\t'));
      if (measure.is_spearman()) {
        std::vector<double> words = series_of(pair, values_in(bucket, kWordsUsedName), models);
        words.resize(series.size(), static_cast<double>(bucket.samples.sample_size));
        std::size_t doubtful = 0;
        for (std::size_t i = 0; i < series.size(); ++i) {
          if (!(words[i] <= kMostPoolWords)) continue;  // NaN for a model that skips the bucket.
          const std::size_t cells = pair_count(static_cast<std::size_t>(words[i]));
          doubtful += nominal_p(series[i], cells) > kSignificanceLevel ? 1 : 0;
        }
        tsv += fmt::format("\t{}", doubtful);
        const TestSummary mantel = summarise_tests(series_of(pair, bucket.spearman_p, models));
        if (!bucket.spearman_p.empty())
          tsv += fmt::format("\t{}", mantel.tests - mantel.significant);
      }
      tsv += '\n';
    }
  }
  return tsv;
}

}  // namespace rsa
