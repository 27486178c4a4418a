#include "tasks/study/method.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "base/input_error.hpp"
#include "base/option_name.hpp"
#include "base/utf8.hpp"
#include "base/wording.hpp"
#include "formats/results/bucket_values.hpp"
#include "formats/results/coverage.hpp"
#include "tasks/plan/sampling.hpp"
#include "tasks/study/model_fields.hpp"
#include "tasks/study/target.hpp"

namespace rsa {
namespace {

constexpr std::string_view kFrequency = "frequency";

void require_choice(const std::string& name) {
  if (const Measure* found = find_measure(name)) {
    if (found->is_chosen_by_name()) return;
    throw input_error(
        fmt::format("{} cannot be {}", option("measures"), in_quotes(name)),
        (name == kWordsUsedName ? "partial=yes" : option(found->option)) + " adds that");
  }
  std::vector<std::string> known;
  for (const Measure& measure : all_measures()) {
    if (measure.is_chosen_by_name()) known.emplace_back(measure.name);
  }
  throw input_error(fmt::format("unknown measure {}", in_quotes(name)),
                    did_you_mean(name, known) + "the measures are " + comma_list(known));
}

void check_control(const StudyOptions& options, std::span<const ListedModel> models) {
  std::vector<std::string> names;
  for (const ListedModel& model : models) names.push_back(model.name);
  const bool is_listed = std::ranges::count(names, options.control) > 0;
  if (options.control == kFrequency && is_listed && !options.lexicon.empty()) {
    throw input_error(
        option("control", kFrequency) + " may mean the lexicon's counts or the model of that name",
        "give that model another name in the list: NAME,PATH");
  }
  if (is_listed && names.size() < 3) {
    throw input_error(
        option("control", in_quotes(options.control)) + " leaves only one model to compare",
        "list the control beside two or more other models");
  }
  if (is_listed) return;
  if (options.control != kFrequency) {
    const std::string listed = printable(comma_list(names));
    names.emplace_back(kFrequency);
    throw input_error(
        option("control") + ": the list has no model " + in_quotes(options.control),
        did_you_mean(options.control, names) + "give 'frequency', or one of " + listed);
  }
  if (options.lexicon.empty()) {
    throw input_error(option("control", kFrequency) + " needs word counts",
                      "give them with " + option("lexicon", "FILE"));
  }
}

void check_whole(const StudyOptions& options, std::span<const std::string> measures) {
  const auto refuse = [](bool is_given, std::string_view other, std::string_view reason) {
    if (!is_given) return;
    throw input_error(fmt::format("{} cannot be combined with {}", option("whole"), other),
                      fmt::format("{}; leave out one of the two", reason));
  };
  constexpr std::string_view kDrawsNone = "it takes each bucket's pool whole, as one sample";
  constexpr std::string_view kHoldsNone = "that needs a whole RSM in memory, so it takes samples";
  refuse(options.samples.has_value(), option("samples"), kDrawsNone);
  refuse(!options.samples_from.empty(), option("samples_from"), kDrawsNone);
  refuse(options.permutations > 0, option("permutations"), kHoldsNone);
  refuse(options.bootstrap > 0, option("bootstrap"), kHoldsNone);
  refuse(options.per_word, option("per_word"), kHoldsNone);
  std::vector<std::string> possible;
  for (const Measure& measure : all_measures()) {
    if (measure.is_chosen_by_name() && measure.needs == nullptr)
      possible.emplace_back(measure.name);
  }
  for (const std::string& name : measures) {
    refuse(std::ranges::count(possible, name) == 0, option("measures", name),
           fmt::format("of a whole pool there are only {} and {}", fmt::join(possible, ", "),
                       option("control")));
  }
}

bool has_all_wanted(const Evidence& of) {
  const auto holds = [&](const PairSums& sums, bool is_wanted) {
    return !is_wanted || sums.models() == of.models;
  };
  return holds(of.statistics.levels.products, of.wanted.levels) &&
         holds(of.statistics.concordance, of.wanted.concordance) &&
         holds(of.statistics.shared_neighbours, of.wanted.neighbours > 0) &&
         holds(of.statistics.permutation_hits, of.wanted.permutations > 0) &&
         of.statistics.spearman_sd.empty() == (of.wanted.replicates == 0) &&
         of.statistics.word_spearman.size() ==
             (of.wanted.per_word ? of.words * pair_count(of.models) : 0);
}

}  // namespace

Method choose_method(const StudyOptions& options, std::span<const ListedModel> models) {
  const std::vector<std::string> named = measure_names(options.measures);
  std::ranges::for_each(named, require_choice);
  if (options.whole) check_whole(options, named);
  if (!options.control.empty()) check_control(options, models);

  Method method = {.neighbours = options.neighbours,
                   .permutations = options.permutations,
                   .per_word = options.per_word,
                   .control = options.control,
                   .bootstrap = options.bootstrap,
                   .target = options.target,
                   .target_models = find_target(options, models),
                   .partial = partial_of(models, options)};
  for (const Measure& measure : all_measures().subspan(1)) {
    const bool is_asked = measure.is_chosen_by_name() ? std::ranges::count(named, measure.name) > 0
                                                      : measure.is_asked(options);
    if (is_asked || (measure.name == kWordsUsedName && !method.partial.empty())) {
      method.measures.emplace_back(measure.name);
    }
  }
  method.neighbours = statistics_for(method).neighbours;  // None, unless a measure looks at them.
  for (const ListedModel& model : models) {
    method.geometries.emplace_back(to_string(model.source.geometry));
  }
  return method;
}

void require_neighbours(const Method& method, std::size_t words) {
  if (method.neighbours < words) return;
  throw input_error(
      fmt::format("knn looks at {} of each word, but a sample has only {}",
                  counted(method.neighbours, "neighbour"), counted(words, "word")),
      fmt::format("use {} or less, or larger samples", option("neighbours", words - 1)));
}

std::size_t control_position(const Result& study) {
  return std::ranges::find(study.models, study.method.control) - study.models.begin();
}

bool controls_for_frequency(const Result& study) {
  return !study.method.control.empty() && control_position(study) == study.models.size();
}

std::uint64_t permutation_seed(const Result& study, std::span<const std::uint32_t> word_ids) {
  std::uint64_t hash = SplitMix64(study.provenance.seed).next();
  for (const std::uint32_t id : word_ids) hash = SplitMix64(hash ^ fnv1a(study.words[id])).next();
  return hash;
}

BucketResult values_of(const Result& study, const Comparison& comparison, std::size_t words,
                       const std::vector<double>& bounds) {
  const WantedStatistics wanted = statistics_for(study.method);
  const Evidence evidence = {.sums = comparison.sums,
                             .statistics = comparison.statistics,
                             .wanted = wanted,
                             .models = study.models.size(),
                             .words = words,
                             .control = control_position(study),
                             .bounds = bounds};
  if (!has_all_wanted(evidence))
    throw RunError("the engine left out statistics that it was asked for");
  BucketResult one = {
      .samples = {}, .spearman = {}, .word_spearman = comparison.statistics.word_spearman};
  for (const Measure& measure : measures_of(study.method)) {
    values_in(one, measure.name) = measure.values(evidence);
  }
  return one;
}

}  // namespace rsa
