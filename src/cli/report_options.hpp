#pragma once

#include <vector>

#include "cli/option.hpp"
#include "tasks/report.hpp"

namespace rsa::cli {

/// The options of report, which are also the keywords of Python's report() and plot().
std::vector<Option> report_options(ReportOptions& options);

}  // namespace rsa::cli
