#pragma once

#include <filesystem>
#include <span>
#include <vector>

#include "report/report.hpp"
#include "rsa/observer.hpp"

namespace rsa {

/// As the options of `rsa-gpu report`.
struct ReportOptions {
  std::filesystem::path result;
  std::filesystem::path out;
  report::Contents contents;
  bool force = false;
};

/// Writes a result's page and figures, and returns them. Throws InputError or RunError.
std::vector<report::File> report_result(const ReportOptions& options, Observer& observer);

/// Likewise, of a result that is already read. `options.result` may then be empty.
std::vector<report::File> report_result(const Result& result, const ReportOptions& options,
                                        Observer& observer);

/// Writes any report's files to `folder`, but never over one of `inputs`.
void save_report(const std::vector<report::File>& files, const std::filesystem::path& folder,
                 bool force, std::span<const std::filesystem::path> inputs, Observer& observer);

}  // namespace rsa
