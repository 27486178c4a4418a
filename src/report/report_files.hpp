#pragma once

#include <initializer_list>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "report/page.hpp"
#include "report/report.hpp"

namespace rsa::report {

/// A page, and the files that it links to.
class ReportFiles : public Page {
 public:
  void add_file(std::string_view name, std::string text);
  /// Shows the figure, and keeps it as KIND-SUBJECT.svg. Only the subject may be a user's text.
  void add_figure(const Figure& drawn, std::string_view kind,
                  std::initializer_list<std::string_view> subject);
  /// The page comes last.
  std::vector<File> take_files(std::string_view title, std::string_view lead);

 private:
  std::vector<File> files_;
  std::set<std::string> taken_;  // The figures' names, in lower case.
};

}  // namespace rsa::report
