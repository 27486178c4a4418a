#pragma once

#include <cstddef>

#include "formats/corpus/syntax.hpp"

namespace rsa::corpus {

/// In bytes. Longer ones are no words.
constexpr std::size_t kLongestToken = 1000;

/// Hears a corpus's tokens in order, as they are written.
class TokenSink {
 public:
  virtual ~TokenSink() = default;

  /// The word is not empty, neither it nor the tag holds a tab, and kSlack bytes follow each.
  virtual void add(Token token) = 0;

  /// May also come where no sentence has begun.
  virtual void end_sentence() {}

  /// At a mark such as `# newdoc` or <doc>, before any token of its line.
  virtual void start_document() {}
};

}  // namespace rsa::corpus
