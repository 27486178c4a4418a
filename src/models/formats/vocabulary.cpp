#include "models/formats/vocabulary.hpp"

#include <fmt/core.h>

#include "core/input_error.hpp"
#include "models/io/reader.hpp"
#include "models/limits.hpp"

namespace rsa::models {

Words read_vocabulary(const Source& matrix, const Request& request, std::size_t rows) {
  std::filesystem::path path = request.model.vocab;
  if (path.empty()) {
    path = request.model.path;
    if (!matrix.wrappers().empty()) path.replace_extension();
    path.replace_extension(".vocab");
  }
  Source source(path);
  Words words;
  for (Reader reader(source); !reader.at_end();) {
    const std::string_view line = reader.peek_until('\n', kMaxWordBytes);
    words.push_back(line.substr(0, line.size() - line.ends_with('\r')));
    reader.try_skip(line.size() + 1);
  }
  if (words.size() != rows) {
    throw input_error(path,
                      fmt::format("it has {} words, but {} has {} rows", words.size(),
                                  matrix.name().string(), rows),
                      "a vocabulary has one word a line, for each row in order");
  }
  return words;
}

void refuse_vocabulary(const Source& model, const Request& request) {
  if (request.model.vocab.empty()) return;
  throw input_error(model.name(), "vocab= is given, but this file has its own words",
                    "remove vocab= from the model list");
}

}  // namespace rsa::models
