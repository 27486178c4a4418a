#include "report/analysis/by_frequency.hpp"

#include <algorithm>
#include <cmath>
#include <ranges>

#include "base/option_name.hpp"
#include "report/analysis/estimate.hpp"

namespace rsa {
namespace {

constexpr std::size_t kNamedAtEachEnd = 5;
constexpr std::size_t kBands = 14;
constexpr std::size_t kFewestInBand = 15;

using Frequency = std::optional<double> Samples::*;

// A bucket's name less what says how frequent its words are: "noun" of "noun-mid", and "freq" of
// "low-freq" or "freq-03".
std::string series_name(std::string_view bucket) {
  std::string series;
  for (const auto piece : std::views::split(bucket, '-')) {
    const std::string part(piece.begin(), std::ranges::next(piece.begin(), piece.end()));
    const bool is_level = part == "high" || part == "mid" || part == "low" ||
                          part.find_first_not_of("0123456789") == std::string::npos;
    if (!is_level) series += part;
  }
  return series;
}

std::vector<Band> bands_of(const MeasureAnalysis& analysis, Frequency frequency) {
  std::vector<Band> bands;
  for (const Agreement& bucket : analysis.buckets) {
    const double value = (bucket.bucket->samples.*frequency).value_or(0);
    if (value > 0 && std::isfinite(value) && bucket.over_pairs.count > 0) {
      bands.push_back({bucket.name(), std::log10(value), bucket.over_pairs.mean,
                       mean_of_pairs(analysis.measure, *bucket.bucket, bucket.pairs).interval});
    }
  }
  return bands;
}

// Each in order of frequency.
std::vector<std::vector<Band>> in_series(const std::vector<Band>& bands) {
  std::vector<std::vector<Band>> all;
  for (const Band& band : bands) {
    const auto own = std::ranges::find(all, series_name(band.name), [](const auto& series) {
      return series_name(series[0].name);
    });
    (own == all.end() ? all.emplace_back() : *own).push_back(band);
  }
  for (auto& series : all) std::ranges::stable_sort(series, {}, &Band::log_frequency);
  return all;
}

// The highest mean first.
std::vector<Dot> dots_of(const Result& result, const BucketWords& bucket,
                         std::optional<std::uint64_t> WordFacts::*frequency) {
  std::vector<Dot> dots;
  for (const WordAgreement& word : std::span(bucket.words).first(bucket.defined)) {
    const auto value = static_cast<double>((result.word_facts[word.word].*frequency).value_or(0));
    if (value > 0) dots.push_back({word.word, std::log10(value), word.mean});
  }
  return dots;
}

// Of dots in order of frequency: bands of one width, widened where they would hold too few.
std::vector<std::span<const Dot>> bands_of(std::span<const Dot> dots) {
  const double width = (dots.back().log_frequency - dots.front().log_frequency) / kBands;
  std::vector<std::span<const Dot>> bands;
  while (!dots.empty()) {
    const double edge = std::max(dots.front().log_frequency + width,
                                 dots[std::min(kFewestInBand, dots.size()) - 1].log_frequency);
    std::size_t size = std::ranges::upper_bound(dots, edge, {}, &Dot::log_frequency) - dots.begin();
    if (dots.size() - size < kFewestInBand) size = dots.size();
    bands.push_back(dots.first(size));
    dots = dots.subspan(size);
  }
  return bands;
}

double median(std::span<const Dot> band, double Dot::*field) {
  std::vector<double> values(band.size());
  std::ranges::transform(band, values.begin(), field);
  return summarise(std::move(values)).median;
}

std::vector<Dot> trend_of(std::vector<Dot> dots) {
  std::ranges::stable_sort(dots, {}, &Dot::log_frequency);
  std::vector<Dot> medians;
  for (const std::span<const Dot> band : bands_of(dots)) {
    medians.push_back({0, median(band, &Dot::log_frequency), median(band, &Dot::mean)});
  }
  if (medians.size() < 2) medians.clear();
  return medians;
}

}  // namespace

ByFrequency buckets_by_frequency(const MeasureAnalysis& analysis) {
  for (const Frequency frequency : {&Samples::median_count, &Samples::median_rank}) {
    const std::vector<Band> bands = bands_of(analysis, frequency);
    if (bands.size() >= 2) return {in_series(bands), frequency == &Samples::median_rank};
  }
  return {.why_none =
              "Agreement against frequency needs two buckets with values and with words of "
              "known frequency, as from " +
              option("buckets", "high-freq mid-freq low-freq") + "."};
}

WordScatter words_by_frequency(const Result& result, const BucketWords& bucket) {
  WordScatter scatter = {dots_of(result, bucket, &WordFacts::count)};
  std::vector<Dot>& dots = scatter.dots;
  scatter.by_rank = dots.empty();
  if (scatter.by_rank) dots = dots_of(result, bucket, &WordFacts::rank);
  if (dots.empty()) {
    return {.why_none =
                "Agreement against frequency needs words with values and of known "
                "frequency, as from " +
                option("lexicon") + "."};
  }
  for (std::size_t i = 0; i < dots.size(); ++i) {
    if (i < kNamedAtEachEnd || dots.size() - i <= kNamedAtEachEnd) scatter.ends.push_back(dots[i]);
  }
  scatter.trend = trend_of(dots);
  return scatter;
}

}  // namespace rsa
