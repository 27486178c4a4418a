#include "tasks/study/sample_parts.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstdint>
#include <functional>
#include <limits>
#include <set>
#include <unordered_map>

#include "base/constants.hpp"
#include "base/input_error.hpp"
#include "base/wording.hpp"
#include "formats/results/bucket_values.hpp"
#include "formats/results/coverage.hpp"
#include "formats/results/skips.hpp"
#include "tasks/study/method.hpp"
#include "tasks/study/target.hpp"

namespace rsa {

std::size_t likely_parts(const PlannedStudy& study) {
  if (study.sample_count() == 0) return 1;
  const std::size_t first = 0;
  return study.sample_count() * std::max<std::size_t>(SampleParts(study, {&first, 1}).size(), 1);
}

SampleParts::SampleParts(const PlannedStudy& study, std::span<const std::size_t> samples)
    : study_(study) {
  for (const std::size_t number : samples) {
    samples_.push_back({number, cohorts_of(number)});
    split(samples_.size() - 1);
  }
}

std::vector<SampleParts::Cohort> SampleParts::cohorts_of(std::size_t number) const {
  const Method& method = study_.result.method;
  const std::span<const std::uint32_t> words = study_.word_ids(number);
  std::vector<Cohort> cohorts;
  for (std::size_t model = 0; model < study_.result.models.size(); ++model) {
    WordMask has(words.size(), true);
    if (is_partial(method, model)) {
      if (skips(method, model, study_.bucket_of(number).bucket)) continue;
      std::transform(words.begin(), words.end(), has.begin(),
                     [&](std::uint32_t word) { return study_.rows->has(model, word); });
    }
    auto cohort = std::ranges::find(cohorts, has, &Cohort::has);
    if (cohort == cohorts.end()) cohort = cohorts.insert(cohort, {std::move(has), {}});
    cohort->models.push_back(model);
  }
  return cohorts;
}

void SampleParts::split(std::size_t place) {
  Sample& sample = samples_[place];
  std::unordered_map<WordMask, std::size_t> part_of;
  for (std::size_t a = 0; a < sample.cohorts.size(); ++a) {
    for (std::size_t b = a; b < sample.cohorts.size(); ++b) {
      WordMask common = sample.cohorts[a].has;
      std::transform(common.begin(), common.end(), sample.cohorts[b].has.begin(), common.begin(),
                     std::logical_and());
      const auto words = static_cast<std::size_t>(std::count(common.begin(), common.end(), true));
      if (words < fewest_common_words(study_.result.method)) {
        sample.too_short.push_back({{a, b}, words});
        continue;
      }
      const auto [entry, is_new] = part_of.try_emplace(common, parts_.size());
      if (is_new) parts_.push_back({place, std::move(common), words, {}});
      parts_[entry->second].cohorts.emplace_back(a, b);
    }
  }
  sample.parts_left = part_of.size();
}

SampleSubset SampleParts::subset(std::size_t part) const {
  const Result& result = study_.result;
  if (result.method.partial.empty()) return {};
  std::set<std::size_t> cohorts;
  for (const auto& [a, b] : parts_[part].cohorts) cohorts.insert({a, b});
  std::set<std::size_t> models;
  for (const std::size_t cohort : cohorts) {
    const std::vector<std::size_t>& own = samples_[parts_[part].sample].cohorts[cohort].models;
    models.insert(own.begin(), own.end());
  }
  if (!result.method.control.empty()) models.insert(control_position(result));
  return {parts_[part].has, {models.begin(), models.end()}};
}

template <class Visit>
void SampleParts::for_each_pair(const Sample& sample, Indices cohorts, Visit visit) {
  for (const std::size_t a : sample.cohorts[cohorts.first].models) {
    for (const std::size_t b : sample.cohorts[cohorts.second].models) {
      if (cohorts.first != cohorts.second || a <= b) visit(std::min(a, b), std::max(a, b));
    }
  }
}

std::optional<Outcome> SampleParts::join(std::size_t part, const Comparison& comparison) {
  const Part& done = parts_[part];
  Sample& sample = samples_[done.sample];
  const SampleStatistics& statistics = comparison.statistics;
  BucketResult values = values_of(study_.result, comparison, done.words);
  if (study_.result.method.partial.empty()) {
    return completed({sample.number, std::move(values), comparison.rows}, statistics);
  }

  if (!begun_.contains(done.sample)) begun_.emplace(done.sample, Begun{blank(sample)});
  Begun& whole = begun_.at(done.sample);
  for (const Indices& cohorts : done.cohorts) {
    for_each_pair(sample, cohorts, [&](std::size_t a, std::size_t b) {
      copy_pair(done, values, {a, b}, whole.outcome.values);
      if (a == b) whole.outcome.rows[a] = comparison.rows[a];
      const auto replicates = statistics.target_spearman.find({a, b});
      if (replicates == statistics.target_spearman.end()) return;
      whole.of_target.target_spearman.insert(*replicates);
    });
  }
  if (done.words == done.has.size()) whole.of_target.noise_ceiling = statistics.noise_ceiling;
  if (--sample.parts_left > 0) return {};
  Outcome outcome = completed(std::move(whole.outcome), whole.of_target);
  begun_.erase(done.sample);
  return outcome;
}

void SampleParts::copy_pair(const Part& part, const BucketResult& from, Indices pair,
                            BucketResult& to) const {
  const Result& result = study_.result;
  const std::size_t models = result.models.size();
  const std::size_t a = pair.first;
  const std::size_t b = pair.second;
  const auto copy = [&](std::string_view measure) {
    std::vector<double>& values = values_in(to, measure);
    values[a * models + b] = values[b * models + a] = values_in(from, measure)[a * models + b];
  };
  copy("spearman");
  std::ranges::for_each(result.method.measures, copy);
  if (a == b || !result.method.per_word) return;
  const std::size_t pairs = pair_count(models);
  const std::size_t column = pair_place(models, a, b);
  for (std::size_t word = 0, taken = 0; word < part.has.size(); ++word) {
    if (!part.has[word]) continue;
    to.word_spearman[word * pairs + column] = from.word_spearman[taken++ * pairs + column];
  }
}

Outcome SampleParts::completed(Outcome outcome, const SampleStatistics& statistics) const {
  set_target_values(study_.result, study_.bucket_of(outcome.sample).bucket, statistics,
                    outcome.values);
  return outcome;
}

Outcome SampleParts::blank(const Sample& sample) const {
  const Result& result = study_.result;
  const std::size_t models = result.models.size();
  Outcome outcome = {sample.number, {}, std::vector<RowFacts>(models)};
  for (const std::string& measure : stored_measures(result.method)) {
    values_in(outcome.values, measure).assign(models * models, kUndefined);
  }
  outcome.values.word_spearman.assign(word_values(result, study_.word_ids(sample.number).size()),
                                      std::numeric_limits<float>::quiet_NaN());
  std::vector<double>& used = values_in(outcome.values, kWordsUsedName);
  for (const ShortPairs& pairs : sample.too_short) {
    for_each_pair(sample, pairs.cohorts, [&](std::size_t a, std::size_t b) {
      used[a * models + b] = used[b * models + a] = static_cast<double>(pairs.words);
    });
  }
  return outcome;
}

std::vector<Outcome> SampleParts::without_parts() const {
  std::vector<Outcome> outcomes;
  for (const Sample& sample : samples_) {
    if (sample.parts_left == 0) outcomes.push_back(completed(blank(sample), {}));
  }
  return outcomes;
}

void SampleParts::warn_of_short_pairs(Observer& observer) const {
  const Result& result = study_.result;
  const auto has_short_pairs = [](const Sample& sample) { return !sample.too_short.empty(); };
  const auto first = std::ranges::find_if(samples_, has_short_pairs);
  if (first == samples_.end()) return;
  // A model that has too few by itself is the plainer cause.
  const auto [cohorts, words] = *std::ranges::min_element(
      first->too_short, {},
      [](const ShortPairs& two) { return two.cohorts.first != two.cohorts.second; });
  const auto name = [&](std::size_t cohort) {
    return in_quotes(result.models[first->cohorts[cohort].models.front()]);
  };
  observer.warning(fmt::format(
      "in {}, some pairs of models have fewer than {} words in common, so their values are NaN\n"
      "  {} {} of the {} of a sample of {}\n"
      "  take larger samples, or check that the partial models spell words as the others do",
      counted(std::ranges::count_if(samples_, has_short_pairs), "sample"),
      fewest_common_words(result.method),
      cohorts.first == cohorts.second
          ? fmt::format("{} has", name(cohorts.first))
          : fmt::format("{} and {} share", name(cohorts.first), name(cohorts.second)),
      words, counted(study_.word_ids(first->number).size(), "word"),
      in_quotes(study_.bucket_of(first->number).bucket)));
}

}  // namespace rsa
