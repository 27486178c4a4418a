#pragma once

#include "compare/measures/measure.hpp"

namespace rsa::measures {

/// NaN where rho is, and where fewer than two replicates have one.
inline std::vector<double> spearman_se(const Evidence& of) {
  return symmetric(of.models, [&](std::size_t a, std::size_t b) {
    return of.statistics.spearman_sd[a * of.models + b];
  });
}

inline constexpr Measure kSpearmanSe = {
    .name = "spearman_se",
    .description = "the sd of rho over resamplings of the words",
    .role = Measure::Role::qualifier,
    .option = "bootstrap",
    .is_asked = [](const StudyOptions& options) { return options.bootstrap > 0; },
    .needs = [](const Method& method,
                WantedStatistics& wanted) { wanted.replicates = method.bootstrap; },
    .values = spearman_se};

}  // namespace rsa::measures
