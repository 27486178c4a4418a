#pragma once

#include <string>
#include <string_view>

#include "report/analysis/summary_tables.hpp"
#include "report/figures.hpp"

namespace rsa::report {

/// An HTML page that needs no other file and no script. All text is escaped here.
class Page {
 public:
  /// Starts a section, which the page's contents link to.
  void section(std::string_view heading);
  void paragraph(std::string_view text);
  void caution(std::string_view text);
  void code(std::string_view text);
  /// `file` is beside the page, and its name must need no escaping in a URL.
  void link(std::string_view file, std::string_view description);
  /// Shows the figure, and links to its `file`. Of an empty figure it shows the caption.
  void figure(const Figure& figure, std::string_view file);
  /// Leaves out a table without rows, folds a long one away, and cuts a huge one short.
  void table(const SummaryTable& table);

  std::string finish(std::string_view title, std::string_view lead) const;

 private:
  std::string contents_;
  std::string body_;
  int sections_ = 0;
};

}  // namespace rsa::report
