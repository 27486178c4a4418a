#include "report/analysis/analysis.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <iterator>
#include <unordered_map>

#include "base/input_error.hpp"
#include "base/option_name.hpp"
#include "base/utf8.hpp"
#include "base/wording.hpp"
#include "formats/results/coverage.hpp"
#include "formats/results/skips.hpp"
#include "math/distributions.hpp"
#include "report/analysis/coverage.hpp"

namespace rsa {
namespace {

Qualifiers qualifiers_of(const BucketResult& bucket, std::span<const ModelPair> pairs,
                         std::size_t models) {
  const auto gather = [&](const std::vector<double>& values) {
    std::vector<double> all;
    for (const ModelPair& pair : pairs) {
      std::ranges::copy(series_of(pair, values, models), std::back_inserter(all));
    }
    return all;
  };
  Qualifiers qualifiers;
  if (!bucket.spearman_p.empty()) qualifiers.mantel = summarise_tests(gather(bucket.spearman_p));
  if (bucket.spearman_bound.empty()) return qualifiers;
  for (const double bound : gather(bucket.spearman_bound)) {
    qualifiers.bound = std::fmax(qualifiers.bound.value_or(kUndefined), bound);
  }
  return qualifiers;
}

Interval range_of(const Measure& measure, std::span<const double> values) {
  const bool is_share =
      measure.is_share && std::ranges::none_of(values, [](double value) { return value < 0; });
  return {is_share ? 0.0 : -1.0, 1};
}

Interval within(Interval interval, Interval range) {
  return {std::clamp(interval.low, range.low, range.high),
          std::clamp(interval.high, range.low, range.high)};
}

// Of the mean of samples with those standard errors.
double se_of_mean(std::vector<double> errors, const WordDraws& draws) {
  for (double& error : errors) error *= error;
  const Summary variances = summarise(std::move(errors));
  return std::sqrt(draws.reuse * variances.mean / static_cast<double>(variances.count));
}

// Of one sample of that many words, as in rsatoolbox.
Interval bootstrap_interval(double mean, double se, double words) {
  if (!(words > 1)) return {};
  const double margin = t_quantile(0.975, words - 1) * se * std::sqrt(words / (words - 1));
  return {mean - margin, mean + margin};
}

Agreement agreement_of(const Result& result, const BucketResult& bucket, const Measure& measure) {
  const std::size_t models = result.models.size();
  // Nothing is left of the control itself, or of a model that skips the bucket, which is no news.
  const auto is_left_out = [&](std::size_t model) {
    return (measure.removes_control() && result.models[model] == result.method.control) ||
           skips(result.method, model, bucket.samples.bucket);
  };
  const auto qualifiers = [&](std::span<const ModelPair> pairs) {
    return measure.is_spearman() ? qualifiers_of(bucket, pairs, models) : Qualifiers{};
  };
  std::vector<ModelPair> pairs;
  for (std::size_t a = 0; a < models; ++a) {
    for (std::size_t b = a + 1; b < models; ++b) pairs.push_back({a, b});
  }
  Agreement agreement = {qualifiers(pairs), &bucket, {}, {}};
  const std::vector<double>& errors = values_in(bucket, measure.is_spearman() ? "spearman_se" : "");
  const WordDraws draws = errors.empty() ? WordDraws{} : word_draws(bucket.samples);
  for (const ModelPair& pair : pairs) {
    const std::vector<double> series = series_of(pair, values_in(bucket, measure.name), models);
    const Summary summary = summarise(series);
    Interval interval = t_interval(summary);
    std::optional<double> se;
    if (!errors.empty()) {
      se = se_of_mean(series_of(pair, errors, models), draws);
      if (summary.count == 1)
        interval = bootstrap_interval(summary.mean, *se, mean_words_used(bucket, pair, models));
    }
    agreement.pairs.push_back(
        {pair, summary, qualifiers({&pair, 1}), within(interval, range_of(measure, series)), se});
    if (is_left_out(pair.a) || is_left_out(pair.b)) continue;
    agreement.undefined += series.size() - agreement.pairs.back().count;
  }
  agreement.over_pairs = summarise(agreement.means());
  return agreement;
}

std::string title_of(const Measure& measure, const Method& method) {
  if (measure.setting == nullptr) return std::string(measure.title);
  return fmt::format("{} ({})", measure.title, printable(measure.setting(method)));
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

// As in "'LDA' in 'low-freq'", for the buckets that the result has.
std::vector<std::string> skipped_in(const Result& result) {
  constexpr std::size_t kMostNamed = 3;
  std::vector<std::string> places;
  for (const BucketResult& bucket : result.buckets) {
    std::vector<std::string> names;
    for (std::size_t model = 0; model < result.models.size(); ++model) {
      if (skips(result.method, model, bucket.samples.bucket))
        names.push_back(in_quotes(result.models[model]));
    }
    if (names.empty()) continue;
    places.push_back(fmt::format(
        "{} in {}", names.size() > kMostNamed ? counted(names.size(), "model") : comma_list(names),
        in_quotes(bucket.samples.bucket)));
  }
  return places;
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
  for (const Measure& measure : all_measures()) {
    if (measure.role != Measure::Role::agreement) continue;
    std::vector<Agreement> buckets;
    for (const BucketResult& bucket : result.buckets) {
      if (values_in(bucket, measure.name).empty()) continue;
      buckets.push_back(agreement_of(result, bucket, measure));
    }
    if (buckets.empty()) continue;
    analyses.push_back({measure, title_of(measure, result.method), buckets, compare(buckets)});
  }
  return analyses;
}

std::vector<MeasureAnalysis> choose_analyses(const std::vector<MeasureAnalysis>& held,
                                             std::span<const std::string> lists) {
  const std::vector<std::string> names = measure_names(lists);
  std::vector<std::string> known;
  std::vector<MeasureAnalysis> chosen;
  for (const MeasureAnalysis& analysis : held) {
    known.emplace_back(analysis.measure.name);
    if (std::ranges::count(names, known.back()) + std::ranges::count(names, "all") > 0) {
      chosen.push_back(analysis);
    }
  }
  const std::string choices = "give 'all', or of those that it holds: " + comma_list(known);
  if (names.empty())
    throw input_error(option("measures") + " names no measure of the result", choices);
  for (const std::string& name : names) {
    if (name == "all" || std::ranges::count(known, name) > 0) continue;
    const Measure* measure = find_measure(name);
    std::string hint = did_you_mean(name, known);
    if (measure != nullptr) {
      hint = measure->role == Measure::Role::agreement
                 ? fmt::format("a run adds that with {}\n", option(measure->option))
                 : "that comes with 'spearman', where the run made it\n";
    }
    throw input_error(fmt::format("the result has no measure {}", in_quotes(name)), hint + choices);
  }
  return chosen;
}

std::vector<double> series_of(ModelPair pair, const std::vector<double>& values,
                              std::size_t models) {
  std::vector<double> series;
  for (std::size_t at = pair.a * models + pair.b; at < values.size(); at += models * models) {
    series.push_back(values[at]);
  }
  return series;
}

double mean_words_used(const BucketResult& bucket, ModelPair pair, std::size_t models) {
  const std::vector<double>& used = values_in(bucket, kWordsUsedName);
  return used.empty() ? static_cast<double>(bucket.samples.sample_size)
                      : summarise(series_of(pair, used, models)).mean;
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
    const bool is_partial = analysis.measure.removes_control();
    const bool lacks_words = !values_in(*analysis.buckets.front().bucket, kWordsUsedName).empty();
    sentences.push_back(fmt::format(
        "{} is NaN where a model's RSM is constant{}{}. Values left out: {}.",
        analysis.measure.title, is_partial ? " or ranks as the control's does" : "",
        lacks_words ? ", or a pair has too few words in common" : "", comma_list(undefined)));
  }
  return sentences;
}

std::vector<std::string> cautions(const Result& result, std::span<const MeasureAnalysis> analyses) {
  std::vector<std::string> sentences;
  if (!result.vocabulary_loss.empty()) {
    sentences.push_back(
        fmt::format("Only shared words were compared, and {}.", printable(result.vocabulary_loss)));
  }
  if (const std::vector<std::string> skipped = skipped_in(result); !skipped.empty()) {
    sentences.push_back(
        fmt::format("Means cover fewer pairs where models are skipped: {}.", comma_list(skipped)));
  }
  if (std::string covered = coverage_caution(result); !covered.empty()) {
    sentences.push_back(std::move(covered));
  }
  for (const MeasureAnalysis& analysis : analyses) {
    for (const std::string& sentence : cautions(analysis)) {
      if (std::ranges::count(sentences, sentence) == 0) sentences.push_back(sentence);
    }
    const std::size_t permutations = result.method.permutations;
    if (analysis.buckets.front().mantel && least_p(permutations) > kSignificanceLevel) {
      sentences.push_back(fmt::format("With {}, no Mantel p can be as low as {}.",
                                      counted(permutations, "permutation"), kSignificanceLevel));
    }
  }
  constexpr std::size_t kEnoughReplicates = 200;
  if (const std::size_t count = result.method.bootstrap; count > 0 && count < kEnoughReplicates) {
    sentences.push_back(fmt::format("With {}, a standard error is itself uncertain by {:.0f}%.",
                                    counted(count, "replicate"), 100 / std::sqrt(2 * (count - 1))));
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
