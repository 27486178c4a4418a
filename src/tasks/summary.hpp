#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <vector>

#include "report/analysis/analysis.hpp"
#include "report/analysis/pair_file.hpp"
#include "report/analysis/target.hpp"
#include "report/analysis/word_agreement.hpp"

namespace rsa {

/// It points into the result that it was made from.
struct MeasureSummary {
  std::vector<MeasureAnalysis> held;    ///< Of every measure, Spearman's rho first.
  std::vector<MeasureAnalysis> chosen;  ///< Of those that were named, or else of all.
};

/// Refuses options that contradict each other. All of these throw InputError.
void check_summary(std::span<const std::string> measures, bool words,
                   std::optional<std::size_t> top);

/// For a summary of the groups alone. `has_words_or_pairs` says whether those were asked for too.
void check_group_summary(const Result& result, bool has_words_or_pairs);

MeasureSummary summarise_measures(const Result& result, std::span<const std::string> measures);

/// For a summary of the target's scores alone, or of their differences. `has_other_view` says
/// whether both were asked for, or groups, words or pairs too.
std::vector<TargetAnalysis> summarise_target(const Result& result,
                                             std::span<const std::string> measures,
                                             bool has_other_view);

/// `source` names the result in messages. `pair_file` lists the pairs to look at; empty means all.
std::vector<BucketWords> summarise_words(const Result& result, const std::filesystem::path& source,
                                         const std::filesystem::path& pair_file);
std::vector<BucketWords> summarise_words(const Result& result, std::span<const ModelPair> pairs);

}  // namespace rsa
