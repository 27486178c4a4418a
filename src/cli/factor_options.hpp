#pragma once

#include <vector>

#include "cli/option.hpp"
#include "tasks/factors.hpp"

namespace rsa::cli {

/// The options of factors that are also keywords of Python's factors().
std::vector<Option> factor_options(FactorOptions& options);

}  // namespace rsa::cli
