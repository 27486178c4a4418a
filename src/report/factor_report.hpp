#pragma once

#include <filesystem>
#include <span>
#include <vector>

#include "report/analysis/factor_study.hpp"
#include "report/report.hpp"

namespace rsa::report {

/// The figures and tables, and last the page, which says that they are of the files `inputs`.
std::vector<File> make_factor_report(const FactorStudy& study,
                                     std::span<const std::filesystem::path> inputs);

}  // namespace rsa::report
