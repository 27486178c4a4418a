#include "formats/results/model_labels.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "formats/results/bucket_values.hpp"

namespace rsa {
namespace {

constexpr std::string_view kNotCentred = "none";

// Calls take(label, value) for each line. `labels` stays empty unless a line names one of `models`.
template <class Label, class Take>
void read_labels(const GroupSource& root, const char* name, std::span<const std::string> models,
                 std::vector<Label>& labels, const Label& usual, Take take) {
  if (!root.has_attribute(name)) return;
  for (const std::string& line : root.texts_attribute(name)) {
    const std::size_t tab = line.find('\t');
    if (tab == std::string::npos)
      throw hdf5::Error(fmt::format("'{}' has a line without a tab", name));
    const auto model = std::ranges::find(models, line.substr(0, tab));
    if (model == models.end()) continue;
    labels.resize(models.size(), usual);
    take(labels[model - models.begin()], line.substr(tab + 1));
  }
}

}  // namespace

void write_model_labels(const Result& result, GroupWriter& root) {
  std::vector<std::string> lines;
  const auto add = [&](std::size_t model, const std::string& value) {
    lines.push_back(fmt::format("{}\t{}", result.models.at(model), value));
  };
  const auto write = [&](const char* name) {
    if (!lines.empty()) root.attribute(name, lines);
    lines.clear();
  };
  const Method& method = result.method;
  for (std::size_t model = 0; model < result.groups.size(); ++model) {
    if (!result.groups[model].empty()) add(model, result.groups[model]);
  }
  write("model_groups");
  for (std::size_t model = 0; model < method.centers.size(); ++model) {
    if (method.centers[model] != kNotCentred) add(model, method.centers[model]);
  }
  write("model_centers");
  for (std::size_t model = 0; model < method.skipped.size(); ++model) {
    for (const std::string& bucket : method.skipped[model]) add(model, bucket);
  }
  write("model_skips");
  for (std::size_t model = 0; model < method.partial.size(); ++model) {
    if (method.partial[model]) add(model, "yes");
  }
  write("model_partial");
  if (!has_other_geometry(method)) return;
  for (std::size_t model = 0; model < method.geometries.size(); ++model)
    add(model, method.geometries[model]);
  write("model_geometries");
}

void read_model_labels(const GroupSource& root, Result& result) {
  const auto assign = [](std::string& label, const std::string& value) { label = value; };
  read_labels(root, "model_groups", result.models, result.groups, {}, assign);
  read_labels(root, "model_geometries", result.models, result.method.geometries, {}, assign);
  read_labels(root, "model_centers", result.models, result.method.centers, std::string(kNotCentred),
              assign);
  read_labels(root, "model_skips", result.models, result.method.skipped, {},
              [](auto& buckets, const std::string& bucket) { buckets.push_back(bucket); });
  read_labels(root, "model_partial", result.models, result.method.partial, false,
              [](auto is_partial, const std::string& value) { is_partial = value == "yes"; });
}

}  // namespace rsa
