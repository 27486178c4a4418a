#include "formats/results/target_datasets.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "base/input_error.hpp"
#include "formats/results/target_values.hpp"

namespace rsa {
namespace {

std::vector<std::string> names_at(const Result& result, std::span<const std::size_t> models) {
  std::vector<std::string> names;
  for (const std::size_t model : models) names.push_back(result.models[model]);
  return names;
}

// Those of the result's models, in its order.
std::vector<float> read_scores(const Result& result, const GroupSource& group,
                               GroupSource::Shape shape) {
  std::vector<std::string> held;
  group.texts("scored", 1, [&](std::string_view name) { held.emplace_back(name); });
  std::vector<std::size_t> columns;
  for (const std::string& name : names_at(result, scored_models(result))) {
    columns.push_back(std::ranges::find(held, name) - held.begin());
    if (columns.back() == held.size()) throw hdf5::Error("'scored' lacks " + in_quotes(name));
  }
  shape.push_back(held.size());
  const std::vector<float> all = group.floats("target_replicates", shape);
  std::vector<float> scores;
  for (std::size_t first = 0; first < all.size(); first += held.size()) {
    for (const std::size_t column : columns) scores.push_back(all[first + column]);
  }
  return scores;
}

void read_target_values(const Result& result, const GroupSource& group, BucketResult& bucket) {
  const TargetShape shape = target_shape(result);
  const std::size_t samples = bucket.samples.count();
  if (shape.has_ceiling())
    bucket.noise_ceiling = group.numbers("noise_ceiling", {samples, shape.bounds});
  if (shape.replicates > 0) {
    const GroupSource::Shape replicates = {samples, shape.resampled, shape.replicates};
    if (shape.scored > 0) bucket.target_replicates = read_scores(result, group, replicates);
    if (shape.has_ceiling())
      bucket.ceiling_replicates = group.floats("ceiling_replicates", replicates);
  }
  shape.for_each_field([&](auto field, std::size_t /*count*/) {
    if (std::ranges::none_of(bucket.*field, [](double rho) { return std::abs(rho) > 1; })) return;
    throw hdf5::Error(
        fmt::format("bucket {} holds numbers for its target that are not correlations",
                    in_quotes(bucket.samples.bucket)));
  });
}

}  // namespace

void write_target(const Result& result, GroupWriter& root) {
  if (result.method.target_models.empty()) return;
  root.attribute("target", result.method.target);
  root.attribute("target_models", names_at(result, result.method.target_models));
}

void write_target_values(const Result& result, const BucketResult& bucket, GroupWriter::Axis sample,
                         GroupWriter& group) {
  using Names = std::vector<std::string>;
  const TargetShape shape = target_shape(result);
  if (shape.has_ceiling()) {
    group.numbers("noise_ceiling", {sample, group.labelled_axis("bound", Names{"lower", "upper"})},
                  bucket.noise_ceiling);
  }
  if (shape.replicates == 0) return;
  const Names kinds = {"words", "members", "both"};
  std::vector<std::size_t> numbers(shape.replicates);
  std::iota(numbers.begin(), numbers.end(), 0);
  const auto resampled = group.labelled_axis("resampled", std::span(kinds).first(shape.resampled));
  const auto replicate = group.numbered_axis("replicate", numbers);
  if (shape.scored > 0) {
    const auto scored = group.labelled_axis("scored", names_at(result, scored_models(result)));
    group.floats("target_replicates", {sample, resampled, replicate, scored},
                 bucket.target_replicates, {});
  }
  if (shape.has_ceiling()) {
    group.floats("ceiling_replicates", {sample, resampled, replicate}, bucket.ceiling_replicates,
                 {});
  }
}

void read_target(const GroupSource& root, Result& result) {
  if (!root.has_attribute("target_models")) return;
  const std::vector<std::string> names = root.texts_attribute("target_models");
  std::vector<std::size_t> members;
  for (std::size_t model = 0; model < result.models.size(); ++model) {
    if (std::ranges::count(names, result.models[model]) > 0) members.push_back(model);
  }
  if (members.empty() || members.size() != names.size()) return;
  result.method.target = root.text_attribute("target");
  result.method.target_models = members;
  for (BucketResult& bucket : result.buckets) {
    read_target_values(result, *root.subgroup(bucket.samples.bucket), bucket);
  }
}

}  // namespace rsa
