#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "report/analysis/factor_study.hpp"
#include "rsa/observer.hpp"

namespace rsa {

/// As the options of `rsa-gpu factors`.
struct FactorOptions {
  std::vector<std::filesystem::path> scores;
  std::filesystem::path factors;
  std::filesystem::path out;  ///< Empty for no page.
  std::vector<std::string> metrics;
  double min_gain = kUsualMinGain;
  bool force = false;
};

/// Throws InputError or RunError.
FactorStudy run_factors(const FactorOptions& options, Observer& observer);

}  // namespace rsa
