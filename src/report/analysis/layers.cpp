#include "report/analysis/layers.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "base/input_error.hpp"
#include "base/option_name.hpp"
#include "base/pairs.hpp"
#include "report/analysis/distances.hpp"
#include "report/analysis/model_groups.hpp"

namespace rsa {
namespace {

// Unasked, since maps grow with the square of the groups, and more lines cannot be told apart.
constexpr std::size_t kMostMapped = 4;
constexpr std::size_t kMostCurves = 6;

void keep_first(std::vector<ModelSet>& sets, std::size_t most, std::string_view what,
                std::string_view option_name, std::string& note) {
  if (sets.size() <= most) return;
  note += fmt::format("{}{} {} of {}; {} chooses others.", note.empty() ? "" : " ", what, most,
                      sets.size(), option(option_name));
  sets.resize(most);
}

// The models that are no layers and no target: one by one if they are few, and else by their
// groups.
std::vector<ModelSet> other_sets(const Result& result, std::span<const ModelSet> layered) {
  std::vector<ModelSet> groups = groups_of(result);
  std::erase_if(groups, [&](const ModelSet& group) {
    return group.name == result.method.target || looks_like_layers(result, group) ||
           std::ranges::count(layered, group.name, &ModelSet::name) > 0;
  });
  std::vector<ModelSet> singles;
  std::vector<ModelSet> gathered = groups;
  for (std::size_t model = 0; model < result.models.size(); ++model) {
    if (std::ranges::count(result.method.target_models, model) > 0) continue;
    const ModelSet alone = {result.models[model], {model}};
    if (result.groups.empty() || result.groups[model].empty()) {
      gathered.push_back(alone);
    } else if (std::ranges::count(groups, result.groups[model], &ModelSet::name) == 0) {
      continue;
    }
    singles.push_back(alone);
  }
  return singles.size() <= kMostCurves ? singles : gathered;
}

}  // namespace

Grid layer_grid(const Result& result, const Agreement& bucket, const ModelSet& rows,
                const ModelSet& columns) {
  Grid grid = {labels_of(result, rows), labels_of(result, columns), {}};
  const Square means = mean_matrix(bucket, result.models.size());
  for (const std::size_t a : rows.models) {
    for (const std::size_t b : columns.models) grid.values.push_back(means(a, b));
  }
  return grid;
}

Grid group_grid(const Result& result, const Agreement& bucket) {
  Labels labels;
  for (const ModelSet& group : groups_of(result)) labels.names.push_back(group.name);
  const std::size_t count = labels.names.size();
  const auto place = [&](std::string_view name) -> std::size_t {
    return std::ranges::find(labels.names, name) - labels.names.begin();
  };
  Grid grid = {labels, labels, std::vector<double>(count * count, kUndefined)};
  for (const GroupAgreement& two : group_agreements(result, bucket)) {
    const std::size_t a = place(two.a);
    const std::size_t b = place(two.b);
    grid.values[a * count + b] = grid.values[b * count + a] = two.mean;
  }
  return grid;
}

Curves layer_curves(const Result& result, const Measure& measure, const Agreement& bucket,
                    const ModelSet& layers, std::span<const ModelSet> against) {
  Curves curves = {labels_of(result, layers), {}};
  for (const ModelSet& other : against) {
    Curve& curve = curves.lines.emplace_back();
    curve.name = other.models.size() == 1
                     ? other.name
                     : fmt::format("{} (mean of {})", other.name, other.models.size());
    for (const std::size_t layer : layers.models) {
      std::vector<PairAgreement> pairs;
      for (const std::size_t model : other.models) {
        if (model != layer)
          pairs.push_back(bucket.pairs[pair_place(result.models.size(), layer, model)]);
      }
      curve.points.push_back(mean_of_pairs(measure, *bucket.bucket, pairs));
    }
  }
  return curves;
}

Curves target_curves(const Result& result, const TargetAnalysis& target, const ModelSet& layers) {
  Curve curve = {result.method.target, {}};
  for (const std::size_t layer : layers.models) {
    const auto score = std::ranges::find(target.models, layer, &TargetScore::model);
    curve.points.push_back(score == target.models.end() ? Estimate{}
                                                        : Estimate{score->mean, score->interval});
  }
  return {labels_of(result, layers), {curve}, target.ceiling};
}

std::vector<TargetScore> scores_to_draw(const TargetAnalysis& target,
                                        std::span<const std::size_t> order) {
  constexpr std::size_t kMostBars = 60;
  std::vector<TargetScore> scores = best_first(target);
  scores.resize(std::min(scores.size(), kMostBars));
  std::ranges::sort(
      scores, {}, [&](const TargetScore& score) { return std::ranges::find(order, score.model); });
  return scores;
}

std::string marks_of(const TargetAnalysis& target, const TargetScore& score) {
  const bool is_below = score.p_ceiling <= kSignificanceLevel && score.mean < target.ceiling.low;
  return fmt::format("{}{}", score.p_zero <= kSignificanceLevel ? "*" : "", is_below ? " †" : "");
}

LayerChoice choose_layers(const Result& result, std::span<const std::string> layers,
                          std::span<const std::string> against) {
  LayerChoice choice;
  std::vector<ModelSet> mapped =
      layers.empty() ? groups_of(result) : find_sets(result, layers, "layers");
  const auto is_layered = [&](const ModelSet& set) {
    if (!layers.empty()) return set.models.size() > 1;
    return set.name != result.method.target && looks_like_layers(result, set);
  };
  if (layers.empty()) {
    std::erase_if(mapped, [](const ModelSet& group) { return group.models.size() < 2; });
    std::ranges::stable_partition(mapped, is_layered);
    keep_first(mapped, kMostMapped, "Groups shown model by model:", "layers", choice.note);
  }
  for (auto a = mapped.begin(); a != mapped.end(); ++a) {
    for (auto b = a + 1; b != mapped.end(); ++b) choice.maps.emplace_back(*a, *b);
    if (is_layered(*a)) choice.layered.push_back(*a);
  }
  for (const ModelSet& set : choice.layered) choice.maps.emplace_back(set, set);
  if (choice.layered.empty()) {
    if (layers.empty() && against.empty()) return choice;
    throw input_error(
        layers.empty() ? option("against") +
                             " needs layers, and no group's names "
                             "look like those of layers"
                       : option("layers") + " names no group of two or more models",
        fmt::format("give {} a group, which group= or a tensor= pattern makes", option("layers")));
  }
  choice.against =
      against.empty() ? other_sets(result, choice.layered) : find_sets(result, against, "against");
  if (against.empty())
    keep_first(choice.against, kMostCurves, "Curves drawn:", "against", choice.note);
  return choice;
}

}  // namespace rsa
