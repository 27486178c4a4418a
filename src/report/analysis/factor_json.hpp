#pragma once

#include <string>

#include "report/analysis/factor_study.hpp"

namespace rsa {

/// As docs/factors.md describes it. What is undefined is null.
std::string factors_json(const FactorStudy& study);

}  // namespace rsa
