#include "analysis/analysis.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <unordered_map>

#include "core/input_error.hpp"
#include "core/wording.hpp"

namespace rsa {
namespace {

Agreement agreement_of(const BucketResult& bucket, const std::vector<double>& values,
                       std::size_t models) {
  Agreement agreement;
  agreement.bucket = &bucket;
  for (std::size_t a = 0; a < models; ++a) {
    for (std::size_t b = a + 1; b < models; ++b) {
      const std::vector<double> series = series_of({a, b}, values, models);
      agreement.pairs.push_back({{a, b}, summarise(series)});
      agreement.undefined += series.size() - agreement.pairs.back().count;
    }
  }
  agreement.over_pairs = summarise(agreement.means());
  return agreement;
}

std::vector<BucketComparison> compare(const std::vector<Agreement>& buckets) {
  std::vector<BucketComparison> comparisons;
  std::vector<double> p;
  for (auto a = buckets.begin(); a != buckets.end(); ++a) {
    for (auto b = a + 1; b != buckets.end(); ++b) {
      std::vector<double> differences(a->pairs.size());
      std::ranges::transform(a->pairs, b->pairs, differences.begin(), std::minus(),
                             &PairAgreement::mean, &PairAgreement::mean);
      comparisons.push_back(
          {a->name(), b->name(), summarise(differences).mean, signed_rank_test(differences)});
      p.push_back(comparisons.back().test.p);
    }
  }
  const std::vector<double> corrected = holm(p);
  for (std::size_t i = 0; i < p.size(); ++i) comparisons[i].p_holm = corrected[i];
  return comparisons;
}

}  // namespace

std::vector<PairAgreement> Agreement::ranked() const {
  std::vector<PairAgreement> defined = pairs;
  std::erase_if(defined, [](const PairAgreement& pair) { return std::isnan(pair.mean); });
  std::ranges::stable_sort(defined, std::greater(), &PairAgreement::mean);
  return defined;
}

std::vector<double> Agreement::means() const {
  std::vector<double> values;
  for (const PairAgreement& pair : ranked()) values.push_back(pair.mean);
  return values;
}

std::vector<MeasureAnalysis> analyse(const Result& result) {
  std::vector<MeasureAnalysis> analyses;
  for (const Measure& measure : kMeasures) {
    if (measure.role != Measure::Role::agreement) continue;
    std::vector<Agreement> buckets;
    for (const BucketResult& bucket : result.buckets) {
      const std::vector<double>& values = bucket.*measure.values;
      if (!values.empty()) buckets.push_back(agreement_of(bucket, values, result.models.size()));
    }
    if (!buckets.empty()) analyses.push_back({measure, buckets, compare(buckets)});
  }
  return analyses;
}

std::vector<double> series_of(ModelPair pair, const std::vector<double>& values,
                              std::size_t models) {
  std::vector<double> series;
  for (std::size_t at = pair.a * models + pair.b; at < values.size(); at += models * models) {
    series.push_back(values[at]);
  }
  return series;
}

std::vector<std::string> cautions(const MeasureAnalysis& analysis) {
  std::vector<std::string> overlapping;
  std::vector<std::string> undefined;
  for (const Agreement& bucket : analysis.buckets) {
    const std::string name = in_quotes(bucket.name());
    if (samples_overlap(bucket.bucket->samples)) overlapping.push_back(name);
    if (bucket.undefined > 0) undefined.push_back(fmt::format("{} in {}", bucket.undefined, name));
  }
  std::vector<std::string> sentences;
  if (!overlapping.empty()) {
    sentences.push_back(
        fmt::format("Samples overlap in {}, so the intervals there understate how far other words "
                    "would differ.",
                    comma_list(overlapping)));
  }
  if (!undefined.empty()) {
    sentences.push_back(
        fmt::format("{} is NaN where a model's RSM is constant. Values left out: {}.",
                    analysis.measure.title, comma_list(undefined)));
  }
  return sentences;
}

bool samples_overlap(const Samples& samples) {
  if (samples.sampling != Sampling::given) return samples.sampling == Sampling::overlapping;
  std::unordered_map<std::uint32_t, std::size_t> first_sample;
  for (std::size_t i = 0; i < samples.word_ids.size(); ++i) {
    const std::size_t sample = i / samples.sample_size;
    if (first_sample.emplace(samples.word_ids[i], sample).first->second != sample) return true;
  }
  return false;
}

}  // namespace rsa
