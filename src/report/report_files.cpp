#include "report/report_files.hpp"

#include <fmt/format.h>

#include <utility>

#include "base/utf8.hpp"
#include "report/labels.hpp"

namespace rsa::report {
namespace {

// Keeps the letters of every script, and nothing that a URL, a shell or Windows would act on.
// A file's name has 255 bytes for all its `parts`, and a letter may take four.
std::string file_safe(std::string_view name, std::size_t parts) {
  std::string safe = shortened(name, parts <= 2 ? 40 : 17);
  for (char& c : safe) {
    const bool plain = (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9');
    if (!plain && c != '-' && (c & 0x80) == 0) c = '_';
  }
  return safe;
}

}  // namespace

void ReportFiles::add_file(std::string_view name, std::string text) {
  files_.push_back({std::string(name), std::move(text)});
}

void ReportFiles::add_figure(const Figure& drawn, std::string_view kind,
                             std::initializer_list<std::string_view> subject) {
  std::string stem(kind);
  for (const std::string_view part : subject) stem += '-' + file_safe(part, subject.size());
  std::string name = stem + ".svg";
  for (int copy = 2; taken_.contains(lowercase(name)); ++copy)
    name = fmt::format("{}.{}.svg", stem, copy);
  figure(drawn, name);
  if (drawn.svg.empty()) return;
  taken_.insert(lowercase(name));
  add_file(name, drawn.svg);
}

std::vector<File> ReportFiles::take_files(std::string_view title, std::string_view lead) {
  add_file(kPageName, finish(title, lead));
  return std::move(files_);
}

}  // namespace rsa::report
