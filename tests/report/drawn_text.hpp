#pragma once

#include <algorithm>
#include <string>
#include <vector>

#include "report/report.hpp"

namespace rsa::test {

/// What stands between each `before` and the next `after`.
inline std::vector<std::string> between(const std::string& text, const std::string& before,
                                        const std::string& after) {
  std::vector<std::string> found;
  for (auto at = text.find(before); at != std::string::npos; at = text.find(before, at)) {
    at += before.size();
    found.push_back(text.substr(at, text.find(after, at) - at));
  }
  return found;
}

/// All that a figure writes, in the order of drawing.
inline std::vector<std::string> texts_of(const std::string& svg) {
  std::vector<std::string> texts = between(svg, "<text", "</text>");
  for (std::string& text : texts) text.erase(0, text.find('>') + 1);
  return texts;
}

inline std::vector<std::string> names_of(const std::vector<report::File>& files) {
  std::vector<std::string> names(files.size());
  std::ranges::transform(files, names.begin(), &report::File::name);
  return names;
}

/// Empty if there is none of that name.
inline std::string text_of(const std::vector<report::File>& files, const std::string& name) {
  const auto file = std::ranges::find(files, name, &report::File::name);
  return file == files.end() ? "" : file->text;
}

}  // namespace rsa::test
