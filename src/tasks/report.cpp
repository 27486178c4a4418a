#include "tasks/report.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/input_error.hpp"
#include "base/wording.hpp"

namespace rsa {
namespace {

namespace fs = std::filesystem;

// They may be the user's own, so they stay; but an earlier report's would pass for this one's.
void warn_of_other_figures(const fs::path& folder, const std::vector<report::File>& files,
                           Observer& observer) {
  std::vector<std::string> others;
  std::error_code unreadable;
  for (const fs::path& file : fs::directory_iterator(folder, unreadable)) {
    const std::string name = file.filename();
    if (file.extension() == ".svg" && std::ranges::count(files, name, &report::File::name) == 0) {
      others.push_back(in_quotes(name));
    }
  }
  if (others.empty()) return;
  std::ranges::sort(others);
  observer.warning(fmt::format("{} also holds figures that are not of this report: {}",
                               folder.string(), comma_list(others)));
}

}  // namespace

std::vector<report::File> report_result(const ReportOptions& options, Observer& observer) {
  return report_result(read_result(options.result), options, observer);
}

std::vector<report::File> report_result(const Result& result, const ReportOptions& options,
                                        Observer& observer) {
  auto files = report::make_report(result, options.result.filename().string(), options.contents);
  save_report(files, options.out, options.force, {&options.result, 1}, observer);
  return files;
}

void save_report(const std::vector<report::File>& files, const fs::path& folder, bool force,
                 std::span<const fs::path> inputs, Observer& observer) {
  for (const report::File& file : files) refuse_input_as_output(folder / file.name, inputs);
  report::write_report(files, folder, force ? IfExists::replace : IfExists::refuse);
  warn_of_other_figures(folder, files, observer);
}

}  // namespace rsa
