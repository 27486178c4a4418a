#include "report/analysis/model_sets.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <optional>

#include "base/input_error.hpp"
#include "base/option_name.hpp"
#include "base/wording.hpp"

namespace rsa {
namespace {

constexpr std::string_view kDigits = "0123456789";

std::optional<ModelSet> set_called(const Result& result, std::span<const ModelSet> groups,
                                   std::string_view name) {
  const auto group = std::ranges::find(groups, name, &ModelSet::name);
  if (group != groups.end()) return *group;
  const auto model = std::ranges::find(result.models, name);
  if (model == result.models.end()) return {};
  return ModelSet{*model, {static_cast<std::size_t>(model - result.models.begin())}};
}

InputError no_such_set(const Result& result, std::span<const ModelSet> groups,
                       std::string_view name, std::string_view asked_by) {
  constexpr std::size_t kMostListed = 12;
  std::vector<std::string> known = result.models;
  std::vector<std::string> listed;
  for (const ModelSet& group : groups) {
    known.push_back(group.name);
    if (listed.size() < kMostListed) listed.push_back(in_quotes(group.name));
  }
  if (listed.size() < groups.size()) listed.emplace_back("...");
  return input_error(
      fmt::format("{}: the result has no group or model {}", option(asked_by), in_quotes(name)),
      did_you_mean(name, known) + (groups.empty()
                                       ? "it has no groups; group= in the list of models makes them"
                                       : "its groups are " + comma_list(listed)));
}

std::vector<std::string_view> cut_at_commas(std::string_view list) {
  std::vector<std::string_view> names;
  for (std::size_t start = 0; start <= list.size();) {
    const std::size_t end = std::min(list.find(',', start), list.size());
    std::string_view name = list.substr(start, end - start);
    while (name.starts_with(' ')) name.remove_prefix(1);
    while (name.ends_with(' ')) name.remove_suffix(1);
    names.push_back(name);
    start = end + 1;
  }
  return names;
}

}  // namespace

std::vector<ModelSet> groups_of(const Result& result) {
  std::vector<ModelSet> groups;
  for (std::size_t model = 0; model < result.groups.size(); ++model) {
    const std::string& name = result.groups[model];
    if (name.empty()) continue;
    const auto own = std::ranges::find(groups, name, &ModelSet::name);
    (own == groups.end() ? groups.emplace_back(ModelSet{name, {}}) : *own).models.push_back(model);
  }
  return groups;
}

std::vector<ModelSet> find_sets(const Result& result, std::span<const std::string> lists,
                                std::string_view asked_by) {
  const std::vector<ModelSet> groups = groups_of(result);
  std::vector<ModelSet> sets;
  for (const std::string_view list : lists) {
    const bool is_one_name = set_called(result, groups, list).has_value();
    for (const std::string_view name : is_one_name ? std::vector{list} : cut_at_commas(list)) {
      const std::optional<ModelSet> set = set_called(result, groups, name);
      if (!set) throw no_such_set(result, groups, name, asked_by);
      if (std::ranges::count(sets, name, &ModelSet::name) == 0) sets.push_back(*set);
    }
  }
  return sets;
}

std::string name_in_group(const Result& result, std::size_t model) {
  const std::string& name = result.models[model];
  if (result.groups.empty() || result.groups[model].empty()) return name;
  const std::string prefix = result.groups[model] + '.';
  return name.starts_with(prefix) && name != prefix ? name.substr(prefix.size()) : name;
}

bool looks_like_layers(const Result& result, const ModelSet& set) {
  std::map<std::string, std::size_t> forms;
  std::size_t most = 0;
  for (const std::size_t model : set.models) {
    std::string form = result.models[model];
    std::erase_if(form, [](char c) { return kDigits.find(c) != kDigits.npos; });
    most = std::max(most, ++forms[form]);
  }
  return most >= 3 && 2 * most > set.models.size();
}

Labels labels_of(const Result& result, const ModelSet& set) {
  if (set.models.size() == 1) return {"", {result.models[set.models[0]]}};
  Labels labels = {set.name, {}};
  for (const std::size_t model : set.models) labels.names.push_back(name_in_group(result, model));
  const auto stem_of = [](const std::string& name) {
    return name.substr(0, name.find_last_not_of(kDigits) + 1);
  };
  const std::string stem = stem_of(labels.names[0]);
  labels.are_numbers = std::ranges::all_of(
      labels.names, [&](const std::string& name) { return name != stem && stem_of(name) == stem; });
  if (!labels.are_numbers) return labels;
  for (std::string& name : labels.names) name.erase(0, stem.size());
  const std::string word = stem.substr(0, stem.find_last_not_of(" ./_-") + 1);
  // A letter or two, as in "s1", would only puzzle.
  if (word.size() > 2) labels.title = word.starts_with(set.name) ? word : set.name + ' ' + word;
  return labels;
}

}  // namespace rsa
