#include "tasks/study/target.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "base/constants.hpp"
#include "base/input_error.hpp"
#include "base/option_name.hpp"
#include "base/utf8.hpp"
#include "base/wording.hpp"
#include "compare/resampling.hpp"
#include "formats/results/skips.hpp"
#include "formats/results/target_values.hpp"

namespace rsa {
namespace {

InputError unknown_target(const std::string& name, std::span<const ListedModel> models) {
  std::set<std::string> groups;
  std::vector<std::string> names;
  for (const ListedModel& model : models) {
    if (!model.source.group.empty()) groups.insert(model.source.group);
    names.push_back(model.name);
  }
  const std::vector<std::string> listed(groups.begin(), groups.end());
  names.insert(names.begin(), listed.begin(), listed.end());
  return input_error(
      fmt::format("{}: the list has no group or model {}", option("target"), in_quotes(name)),
      did_you_mean(name, names) +
          (listed.empty() ? "give a model's name, or join several models with group=NAME"
                          : "give a model's name, or a group: " + printable(comma_list(listed))));
}

// Each of some models' rho with each of the target's, on the whole sample and in each replicate.
class MemberTable {
 public:
  MemberTable(const Result& study, std::span<const std::size_t> models,
              const std::vector<double>& spearman, const PairReplicates& replicates)
      : members_(study.method.target_models.size()) {
    for (const std::size_t model : models) {
      for (const std::size_t member : study.method.target_models) {
        whole_.push_back(spearman[model * study.models.size() + member]);
        const auto found = replicates.find(std::minmax(model, member));
        replicates_.push_back(found == replicates.end() ? nullptr : found->second.data());
      }
    }
    resampled_ = whole_;
  }

  void turn_to(std::size_t replicate) {
    for (std::size_t i = 0; i < resampled_.size(); ++i) {
      if (replicates_[i] != nullptr) resampled_[i] = replicates_[i][replicate];
    }
  }

  // Over the members, each as often as it is drawn.
  double sum(std::size_t row, Resampled kind, std::span<const DrawCount> counts) const {
    const double* const rho = &(kind == Resampled::members ? whole_ : resampled_)[row * members_];
    double total = 0;
    for (std::size_t i = 0; i < members_; ++i) {
      if (counts[i] > 0) total += counts[i] * rho[i];
    }
    return total;
  }

 private:
  std::size_t members_;
  std::vector<double> whole_;
  std::vector<const float*> replicates_;
  std::vector<double> resampled_;
};

// Each drawn member's correlation with the summed ranks of the other drawn ones follows from their
// pairs' rho. Ranking those sums again would take a sort, and hardly changes how the mean varies.
double lower_ceiling(const MemberTable& among, Resampled kind, std::span<const DrawCount> counts) {
  std::vector<double> with_all(counts.size());
  double all_squared = 0;
  for (std::size_t i = 0; i < counts.size(); ++i) {
    if (counts[i] == 0) continue;
    with_all[i] = among.sum(i, kind, counts);
    all_squared += counts[i] * with_all[i];
  }
  double total = 0;
  double drawn = 0;
  for (std::size_t i = 0; i < counts.size(); ++i) {
    if (counts[i] == 0) continue;
    const double own = counts[i];
    const double others_squared = all_squared - 2 * own * with_all[i] + own * own;
    if (!(others_squared > 1e-6)) return kUndefined;
    total += std::clamp((with_all[i] - own) / std::sqrt(others_squared), -1.0, 1.0);
    ++drawn;
  }
  return total / drawn;
}

}  // namespace

std::vector<std::size_t> find_target(const StudyOptions& options,
                                     std::span<const ListedModel> models) {
  const std::string& name = options.target;
  if (name.empty()) return {};
  std::vector<std::size_t> members;
  for (std::size_t i = 0; i < models.size(); ++i) {
    if (models[i].source.group == name) members.push_back(i);
  }
  const std::size_t named = std::ranges::find(models, name, &ListedModel::name) - models.begin();
  if (named < models.size()) {
    if (!members.empty() && members != std::vector{named}) {
      throw input_error(
          option("target", in_quotes(name)) + " may mean the group or the model of that name",
          "give one of the two another name in the list");
    }
    members = {named};
  }
  if (members.empty()) throw unknown_target(name, models);
  if (options.whole && members.size() > 1) {
    throw input_error(fmt::format("{} cannot be combined with a {} of several models",
                                  option("whole"), option("target")),
                      fmt::format("the noise ceiling needs whole RSMs in memory; use {}",
                                  option("sample_size", "all")));
  }
  for (const std::size_t member : members) {
    const ModelSource& source = models[member].source;
    if (members.size() > 1 && source.is_partial) {
      throw input_error(fmt::format("model {} is partial, but is one of the target {}",
                                    in_quotes(models[member].name), in_quotes(name)),
                        "a noise ceiling needs the same words in all of them; without partial=yes, "
                        "the samples keep to those");
    }
    if (members.size() == 1 || source.skipped.empty()) continue;
    throw input_error(fmt::format("model {} has skip=, but is one of the target {}",
                                  in_quotes(models[member].name), in_quotes(name)),
                      "a noise ceiling needs all of them in each bucket; take it out of the group");
  }
  return members;
}

void set_target_values(const Result& study, const std::string& bucket,
                       const SampleStatistics& statistics, BucketResult& values) {
  const TargetShape shape = target_shape(study);
  values.noise_ceiling = statistics.noise_ceiling;
  if (shape.replicates == 0) return;
  const std::vector<std::size_t>& members = study.method.target_models;
  const std::vector<std::size_t> scored = scored_models(study);
  MemberTable against(study, scored, values.spearman, statistics.target_spearman);
  MemberTable among(study, members, values.spearman, statistics.target_spearman);
  values.target_replicates.resize(shape.resampled * shape.replicates * shape.scored);
  values.ceiling_replicates.resize(shape.has_ceiling() ? shape.resampled * shape.replicates : 0);
  const bool has_target = !skips(study.method, members.front(), bucket);

  const std::vector<DrawCount> each_once(members.size(), 1);
  std::vector<DrawCount> drawn(members.size());
  for (std::size_t replicate = 0; replicate < shape.replicates; ++replicate) {
    against.turn_to(replicate);
    among.turn_to(replicate);
    // All samples have the same members, so they share these draws.
    write_resampling(study.provenance.seed, replicate, drawn);
    for (std::size_t axis = 0; axis < shape.resampled; ++axis) {
      const auto kind = static_cast<Resampled>(axis);
      const std::span<const DrawCount> counts = kind == Resampled::words ? each_once : drawn;
      const std::size_t at = axis * shape.replicates + replicate;
      for (std::size_t i = 0; i < scored.size(); ++i) {
        const double mean = against.sum(i, kind, counts) / static_cast<double>(members.size());
        values.target_replicates[at * scored.size() + i] = static_cast<float>(
            has_target && !skips(study.method, scored[i], bucket) ? mean : kUndefined);
      }
      if (shape.has_ceiling()) {
        values.ceiling_replicates[at] = static_cast<float>(lower_ceiling(among, kind, counts));
      }
    }
  }
}

}  // namespace rsa
