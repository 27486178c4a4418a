#pragma once

#include <vector>

#include "cli/option.hpp"
#include "tasks/count/options.hpp"

namespace rsa::cli {

/// Bound to the two, which must outlive them.
std::vector<Option> count_options(count::Options& options, bool& quiet);

}  // namespace rsa::cli
