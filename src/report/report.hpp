#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "io/output_file.hpp"
#include "report/look.hpp"
#include "rsa/result.hpp"

namespace rsa::report {

inline constexpr std::string_view kPageName = "index.html";

struct File {
  std::string name;  ///< Without a folder, and unique whatever its case.
  std::string text;
};

/// As the options of `rsa-gpu report`.
struct Contents {
  /// Shown in full, as choose_analyses() reads them; without any, Spearman's rho is.
  std::vector<std::string> measures = {};
  LookOptions look = {};
  std::vector<std::string> layers = {};  ///< This and the next as choose_layers() reads them.
  std::vector<std::string> against = {};
  bool no_csv = false;
};

/// The figures and tables, and last the page. `source` is what the page calls the result. Throws
/// InputError if `contents` name what the result lacks.
std::vector<File> make_report(const Result& result, std::string_view source,
                              const Contents& contents = {});

/// Creates `folder` if need be, and writes each file whole. Throws InputError, before it writes
/// any, if one may not be written; RunError if writing fails.
void write_report(const std::vector<File>& files, const std::filesystem::path& folder,
                  IfExists if_exists);

}  // namespace rsa::report
