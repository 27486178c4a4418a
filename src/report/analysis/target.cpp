#include "report/analysis/target.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

#include "formats/results/target_values.hpp"
#include "math/distributions.hpp"

namespace rsa {
namespace {

// A score's mean, and how the score varies in each way that is Resampled. With a bootstrap those
// are its replicates. Without, they are its values by sample, by member, and by both.
struct Varying {
  double mean = 0;
  std::array<std::vector<double>, 3> values = {};
  double share_of_words = 1;  // Less for a partial model.

  std::vector<double>& of(Resampled kind) { return values.at(static_cast<std::size_t>(kind)); }
};

// The squared deviations of a - b, added up where both are defined, and how often that is.
struct Deviations {
  double squares = 0;
  double count = 0;
};

Deviations deviations(const Varying& a, const Varying& b, Resampled kind) {
  const std::vector<double>& first = a.values.at(static_cast<std::size_t>(kind));
  const std::vector<double>& second = b.values.at(static_cast<std::size_t>(kind));
  double sum = 0;
  Deviations found;
  for (std::size_t i = 0; i < first.size(); ++i) {
    const double step = (first[i] - a.mean) - (second.empty() ? 0 : second[i] - b.mean);
    if (std::isnan(step)) continue;
    sum += step;
    found.squares += step * step;
    ++found.count;
  }
  found.squares = std::max(0.0, found.squares - sum * sum / found.count);
  return found;
}

// Student's test of a difference.
struct Contrast {
  double difference = kUndefined;
  double se = kUndefined;
  double freedom = kUndefined;

  bool is_defined() const { return !std::isnan(difference + se) && freedom > 0; }

  // Two-sided. Equal models have a p of 1.
  double p() const {
    return is_defined() ? t_two_sided(difference / std::max(se, 0x1p-26), freedom) : kUndefined;
  }

  Interval interval() const {
    if (!is_defined()) return {};
    const double margin = t_quantile(0.975, freedom) * se;
    return {std::max(difference - margin, -1.0), std::min(difference + margin, 1.0)};
  }
};

class TargetAnalyser {
 public:
  TargetAnalyser(const Result& result, const BucketResult& bucket)
      : result_(result),
        bucket_(bucket),
        shape_(target_shape(result)),
        samples_(bucket.samples.count()),
        members_(result.method.target_models.size()),
        draws_(word_draws(bucket.samples)) {}

  TargetAnalysis analyse() const {
    TargetAnalysis found = {
        .bucket = &bucket_,
        .ceiling = {mean_ceiling(0), mean_ceiling(1)},
        .varies_words = varies_words(),
        .varies_members = members_ > 1,
        .freedom = freedom(static_cast<double>(is_bootstrap() ? draws_.distinct : samples_)),
        .models = {},
        .pairs = {}};
    const std::vector<std::size_t> scored = scored_models(result_);
    const Varying ceiling = lower_ceiling();
    std::vector<Varying> scores;
    for (std::size_t i = 0; i < scored.size(); ++i) {
      const Varying& score = scores.emplace_back(score_of(scored[i], i));
      const Contrast own = contrast(score, {});
      found.models.push_back({.model = scored[i],
                              .mean = score.mean,
                              .se = own.se,
                              .interval = own.interval(),
                              .p_zero = score.mean > 0 ? own.p() / 2 : 1 - own.p() / 2,
                              .p_ceiling = contrast(score, ceiling).p(),
                              .freedom = own.freedom});
    }
    std::vector<double> p;
    for (std::size_t a = 0; a < scored.size(); ++a) {
      for (std::size_t b = a + 1; b < scored.size(); ++b) {
        const Contrast pair = contrast(scores[a], scores[b]);
        found.pairs.push_back({{scored[a], scored[b]}, pair.difference, pair.se, pair.p()});
        p.push_back(found.pairs.back().p);
      }
    }
    const std::vector<double> corrected = benjamini_hochberg(p);
    for (std::size_t i = 0; i < p.size(); ++i) found.pairs[i].p_fdr = corrected[i];
    return found;
  }

 private:
  bool is_bootstrap() const { return shape_.replicates > 0; }
  bool varies_words() const { return is_bootstrap() || samples_ > 1; }

  // One less than the fewest of the things that vary: so many words or samples, and the members.
  double freedom(double units) const {
    const auto members = static_cast<double>(members_);
    if (members_ == 1) return varies_words() ? units - 1 : kUndefined;
    return (varies_words() ? std::min(units, members) : members) - 1;
  }

  double mean_ceiling(std::size_t bound) const {
    if (!shape_.has_ceiling()) return kUndefined;
    std::vector<double> values(samples_);
    for (std::size_t i = 0; i < samples_; ++i) values[i] = bucket_.noise_ceiling[2 * i + bound];
    return summarise(values).mean;
  }

  // From rho(sample, member). A sample in which any is undefined is left out.
  template <class Rho>
  Varying observed(Rho rho) const {
    Varying score;
    std::vector<double> own(members_);
    std::vector<double>& by_member = score.of(Resampled::members);
    by_member.resize(members_);
    double kept = 0;
    for (std::size_t sample = 0; sample < samples_; ++sample) {
      for (std::size_t i = 0; i < members_; ++i) own[i] = rho(sample, i);
      const double mean =
          std::accumulate(own.begin(), own.end(), 0.0) / static_cast<double>(members_);
      score.of(Resampled::words).push_back(mean);
      for (const double value : own)
        score.of(Resampled::both).push_back(std::isnan(mean) ? mean : value);
      if (std::isnan(mean)) continue;
      std::ranges::transform(by_member, own, by_member.begin(), std::plus());
      score.mean += mean;
      ++kept;
    }
    for (double& sum : by_member) sum /= kept;
    score.mean /= kept;
    return score;
  }

  // Replaces the observed values by the replicates of their mean over the samples. Those of one
  // sample are at `stride` from each other.
  void take_replicates(const float* first, std::size_t stride, Varying& score) const {
    const std::vector<double> by_sample = score.of(Resampled::words);
    const auto kept = static_cast<double>(summarise(by_sample).count);
    for (std::vector<double>& values : score.values) values.assign(shape_.replicates, 0);
    for (std::size_t row = 0; row < samples_ * shape_.resampled; ++row) {
      if (std::isnan(by_sample[row / shape_.resampled])) continue;
      std::vector<double>& values = score.values.at(row % shape_.resampled);
      for (std::size_t i = 0; i < values.size(); ++i) {
        values[i] += first[(row * values.size() + i) * stride] / kept;
      }
    }
  }

  Varying score_of(std::size_t model, std::size_t column) const {
    const std::size_t models = result_.models.size();
    Varying score = observed([&](std::size_t sample, std::size_t member) {
      return bucket_
          .spearman[(sample * models + model) * models + result_.method.target_models[member]];
    });
    if (is_bootstrap()) take_replicates(&bucket_.target_replicates[column], shape_.scored, score);
    score.share_of_words =
        mean_words_used(bucket_, {model, result_.method.target_models.front()}, models) /
        static_cast<double>(bucket_.samples.sample_size);
    return score;
  }

  Varying lower_ceiling() const {
    if (!shape_.has_ceiling()) return {.mean = kUndefined};
    Varying ceiling = observed([&](std::size_t sample, std::size_t /*member*/) {
      return bucket_.noise_ceiling[2 * sample];
    });
    if (is_bootstrap()) take_replicates(bucket_.ceiling_replicates.data(), 1, ceiling);
    return ceiling;
  }

  Contrast contrast(const Varying& a, const Varying& b) const {
    if (std::isnan(a.mean - b.mean)) return {};
    const Deviations by_words = deviations(a, b, Resampled::words);
    const double share = std::min(a.share_of_words, b.share_of_words);
    const auto words_or_samples = [&](std::size_t words) {
      return is_bootstrap() ? std::round(share * static_cast<double>(words)) : by_words.count;
    };
    return {a.mean - b.mean,
            std::sqrt(variance(a, b, by_words, words_or_samples(bucket_.samples.sample_size))),
            freedom(words_or_samples(draws_.distinct))};
  }

  // Of a - b, as in rsatoolbox's dual bootstrap. `units` are the words of a sample, or without a
  // bootstrap the samples.
  double variance(const Varying& a, const Varying& b, Deviations by_words, double units) const {
    const auto of_mean = [&](Deviations of) {
      if (of.count < 2) return kUndefined;
      return of.squares / (is_bootstrap() ? of.count - 1 : of.count * of.count);
    };
    const double words = of_mean(by_words);
    const double unbias_words = draws_.reuse * units / (units - 1);
    if (members_ == 1) return unbias_words * words;

    const auto count = static_cast<double>(members_);
    const double members = of_mean(deviations(a, b, Resampled::members));
    const double unbias_members = count / (count - 1);
    if (!varies_words()) return unbias_members * members;

    // What resampling both adds to resampling each. Without a bootstrap, it is what it would add.
    const double both = of_mean(deviations(a, b, Resampled::both));
    const double joint =
        is_bootstrap() ? both - members - words : both - members / units - words / count;
    const double of_members = unbias_members * members;
    const double of_words = unbias_words * words;
    const double estimate = of_members + of_words - unbias_members * unbias_words * joint;
    if (std::isnan(estimate)) return kUndefined;
    const double most = members + draws_.reuse * (words + joint);
    return std::clamp(most, 0.0, std::max({estimate, of_members, of_words}));
  }

  const Result& result_;
  const BucketResult& bucket_;
  TargetShape shape_;
  std::size_t samples_;
  std::size_t members_;
  WordDraws draws_;
};

}  // namespace

std::vector<TargetScore> best_first(const TargetAnalysis& bucket) {
  std::vector<TargetScore> scores = bucket.models;
  std::ranges::stable_sort(scores, std::greater(), [](const TargetScore& score) {
    return std::isnan(score.mean) ? -HUGE_VAL : score.mean;
  });
  return scores;
}

std::vector<TargetAnalysis> analyse_target(const Result& result) {
  std::vector<TargetAnalysis> analyses;
  if (result.method.target_models.empty()) return analyses;
  for (const BucketResult& bucket : result.buckets) {
    analyses.push_back(TargetAnalyser(result, bucket).analyse());
  }
  return analyses;
}

}  // namespace rsa
