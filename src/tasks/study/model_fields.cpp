#include "tasks/study/model_fields.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <limits>
#include <map>
#include <set>

#include "base/input_error.hpp"
#include "base/option_name.hpp"
#include "base/utf8.hpp"
#include "base/wording.hpp"
#include "formats/models/centring.hpp"
#include "formats/results/bucket_values.hpp"
#include "formats/results/skips.hpp"
#include "tasks/plan/buckets.hpp"

namespace rsa {
namespace {

// A file of samples may give its bucket a name with separators in it.
std::set<std::string> names_in(std::span<const std::string> values,
                               std::span<const std::string> buckets) {
  constexpr std::string_view kBetween = ",;| \t";
  std::set<std::string> names;
  for (const std::string& value : values) {
    if (std::ranges::count(buckets, value) > 0) {
      names.insert(value);
      continue;
    }
    for (std::size_t at = 0; (at = value.find_first_not_of(kBetween, at)) != std::string::npos;) {
      const std::size_t end = value.find_first_of(kBetween, at);
      names.insert(value.substr(at, end - at));
      at = end;
    }
  }
  return names;
}

// A capital or a stray full stop would split a group in two.
void warn_of_alike_groups(std::span<const std::string> groups, Observer& observer) {
  std::map<std::string, std::string> group_by_key;
  for (const std::string& group : std::set(groups.begin(), groups.end())) {
    std::string key = folded(group);
    key.erase(key.find_last_not_of(". ") + 1);
    const auto [earlier, is_new] = group_by_key.emplace(key, group);
    if (is_new) continue;
    observer.warning(fmt::format("{} and {} look alike, but count as two groups",
                                 in_quotes(earlier->second), in_quotes(group)));
  }
}

}  // namespace

std::vector<std::string> groups_of(std::span<const ListedModel> models, Observer& observer) {
  std::vector<std::string> groups;
  for (const ListedModel& model : models) groups.push_back(model.source.group);
  warn_of_alike_groups(groups, observer);
  if (std::ranges::all_of(groups, &std::string::empty)) groups.clear();
  return groups;
}

std::vector<std::string> centers_of(std::span<const ListedModel> models) {
  std::vector<std::string> centers;
  for (const ListedModel& model : models) centers.emplace_back(to_string(model.source.center));
  if (std::ranges::count(centers, to_string(Center::none)) == std::ssize(centers)) centers.clear();
  return centers;
}

std::vector<std::vector<std::string>> skipped_of(std::span<const ListedModel> models,
                                                 std::span<const std::string> buckets,
                                                 Observer& observer) {
  // One list serves many studies, so a bucket of the paper that this one lacks is no slip.
  std::vector<std::string> known = bucket_names();
  known.pop_back();  // "paper"
  known.insert(known.begin(), buckets.begin(), buckets.end());
  std::set<std::string> unknown;
  std::vector<std::vector<std::string>> skipped;
  for (std::size_t i = 0; i < models.size(); ++i) {
    for (const std::string& name : names_in(models[i].source.skipped, buckets)) {
      if (std::ranges::count(buckets, name) > 0) {
        skipped.resize(models.size());
        skipped[i].push_back(name);
      } else if (std::ranges::count(known, name) == 0 && unknown.insert(name).second) {
        const std::string question = did_you_mean(name, known);
        observer.warning(fmt::format(
            "skip= of model {} has no effect on {}, which is no bucket\n  {}{}this study has {}",
            in_quotes(models[i].name), in_quotes(name), question, question.empty() ? "" : "  ",
            comma_list(buckets)));
      }
    }
  }
  return skipped;
}

std::vector<bool> partial_of(std::span<const ListedModel> models, const StudyOptions& options) {
  std::vector<bool> partial;
  for (std::size_t i = 0; i < models.size(); ++i) {
    if (!models[i].source.is_partial) continue;
    const auto refuse = [&](bool is_given, const std::string& other, std::string_view reason) {
      if (!is_given) return;
      throw input_error(
          fmt::format("{} cannot be combined with the partial model {}", other,
                      in_quotes(models[i].name)),
          fmt::format("{}; without partial=yes, all models use the words that they share", reason));
    };
    refuse(options.whole, option("whole"), "that takes one pool of words for all pairs");
    refuse(options.control == models[i].name, option("control", in_quotes(options.control)),
           "a control needs every word");
    partial.resize(models.size());
    partial[i] = true;
  }
  return partial;
}

void blank_skipped(const Result& study, BucketResult& bucket, std::size_t sample) {
  constexpr float kBlank = std::numeric_limits<float>::quiet_NaN();
  const std::size_t models = study.models.size();
  const std::size_t per_sample = word_values(study, bucket.samples.sample_size);
  for (std::size_t model = 0; model < models; ++model) {
    if (!skips(study.method, model, bucket.samples.bucket)) continue;
    for (const std::string& measure : stored_measures(study.method)) {
      const auto cells = std::span(values_in(bucket, measure)).subspan(sample * models * models);
      for (std::size_t other = 0; other < models; ++other) {
        cells[model * models + other] = cells[other * models + model] = kBlank;
      }
    }
    for (std::size_t other = 0; other < models; ++other) {
      if (other == model) continue;
      const std::size_t pair = pair_place(models, model, other);
      for (std::size_t at = pair; at < per_sample; at += pair_count(models)) {
        bucket.word_spearman[sample * per_sample + at] = kBlank;
      }
    }
  }
}

}  // namespace rsa
