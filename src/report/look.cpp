#include "report/look.hpp"

#include <fmt/format.h>

#include <cmath>
#include <numeric>

#include "io/numbers.hpp"
#include "report/axis.hpp"
#include "report/labels.hpp"

namespace rsa::report {
namespace {

Interval tenths_around(std::span<const MeasureAnalysis> analyses) {
  constexpr double kSlack = 1e-4;  // Or a rounding error would add a tenth.
  Interval all;
  for (const MeasureAnalysis& analysis : analyses) {
    for (const Agreement& bucket : analysis.buckets) {
      for (const PairAgreement& pair : bucket.pairs) all = hull(all, {pair.mean, pair.mean});
    }
  }
  if (std::isnan(all.low)) return {0, 1};
  const double low = std::floor(10 * all.low + kSlack);
  const double high = std::ceil(10 * all.high - kSlack);
  // Colours start from zero, unless that would waste half of them on values that do differ.
  if (low >= 5 && high - low >= 2) return {low / 10, high / 10};
  return {std::min(low, 0.0) / 10, std::max(high, 1.0) / 10};
}

}  // namespace

Look::Look(const Result& of, const MeasureAnalysis& spearman,
           std::span<const MeasureAnalysis> shown, const LookOptions& options)
    : result(of),
      names(display_names(of.models)),
      groups(groups_of(of)),
      group_of(names.size()),
      order(options.order),
      scale(options.scale.value_or(tenths_around(shown))) {
  for (std::size_t group = 0; group < groups.size(); ++group) {
    for (const std::size_t model : groups[group].models) group_of[model] = group;
  }
  if (order == ModelOrder::tree) common = arrange(mean_matrix(spearman.buckets, names.size()));
  if (order == ModelOrder::list) {
    common.order.resize(names.size());
    std::iota(common.order.begin(), common.order.end(), 0);
  }
}

Arrangement Look::arrangement(const Agreement& bucket) const {
  return order == ModelOrder::bucket ? arrange(mean_matrix(bucket, names.size())) : common;
}

std::string Look::tree_title(const Measure& measure) const {
  if (order == ModelOrder::bucket) return fmt::format("1 − {}", measure.symbol);
  return result.buckets.size() > 1 ? "1 − ρ, all buckets" : "1 − ρ";
}

std::string_view Look::colour_of(std::size_t model) const {
  if (!colours_groups()) return kBlue;
  const std::optional<std::size_t> group = group_of[model];
  return group ? series_colour(*group) : kGrey;
}

std::vector<std::string> Look::names_beside_colours() const {
  if (!colours_groups()) return names;
  std::vector<std::string> shorter = names;
  for (std::size_t model = 0; model < names.size(); ++model) {
    // A bare number could be taken for the model's in the list.
    const std::string own = name_in_group(result, model);
    shorter[model] = whole_number(own) ? result.models[model] : own;
  }
  return display_names(shorter);
}

std::vector<Run> Look::runs_in(std::span<const std::size_t> models) const {
  std::vector<Run> runs;
  for (std::size_t i = 0; i < models.size(); ++i) {
    const std::optional<std::size_t> group = group_of[models[i]];
    if (!group) continue;
    if (i == 0 || group_of[models[i - 1]] != group) runs.push_back({*group, i, 0});
    ++runs.back().count;
  }
  return runs;
}

}  // namespace rsa::report
