#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

#include "formats/corpus/layout.hpp"
#include "formats/corpus/token_sink.hpp"

namespace rsa::corpus {

/// Gives the tokens of one file to `sink`. A line is a sentence, except in a file of a token a
/// line.
class TokenReader {
 public:
  TokenReader(std::filesystem::path file, const Layout& layout, TokenSink& sink,
              std::size_t first_line = 1);

  /// Takes the next of the file's TextBlocks. Throws InputError on a line that breaks the format.
  void read(std::string_view block);

  std::uint64_t tokens() const { return tokens_; }

  /// For the sink: the number of the line that is being read, and in a file of a token a line its
  /// text.
  std::size_t line() const { return line_; }
  std::string_view text() const { return text_; }

  /// Set if some tokens lacked the tag that the format promises.
  std::optional<std::string> warning() const;

 private:
  void read_line(std::string_view line);
  void read_tagged(std::string_view line);
  void read_columns(std::string_view line);
  void read_conllu(std::string_view line);
  bool is_word(std::string_view id) const;
  void read_structure(std::string_view structure);
  void add(Token token);
  void add_tagged(Token token);

  std::filesystem::path file_;
  Layout layout_;
  TokenSink& sink_;
  std::size_t line_;
  std::string_view text_;
  std::uint64_t tokens_ = 0;
  std::string unfinished_line_;
  ParseBuffer copy_;  // Of that line, or of a word without its escapes.
  std::size_t untagged_ = 0;
  std::string first_untagged_;  // With its line.
};

}  // namespace rsa::corpus
