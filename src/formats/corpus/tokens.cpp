#include "formats/corpus/tokens.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <utility>

#include "base/input_error.hpp"
#include "base/option_name.hpp"
#include "base/wording.hpp"
#include "formats/corpus/fields.hpp"
#include "io/delimited.hpp"

namespace rsa::corpus {
namespace {

// Files that were joined keep theirs.
constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";

// The Penn Treebank writes 1/2 as 1\/2.
std::string without_escapes(std::string_view word) {
  std::string plain;
  for (const char c : word) {
    if (c == '/' && plain.ends_with('\\')) plain.pop_back();
    plain += c;
  }
  return plain;
}

std::string_view with_slack(std::string_view text, ParseBuffer& buffer) {
  buffer.reserve(text.size(), text);
  return buffer.seal(text.size());
}

}  // namespace

TokenReader::TokenReader(std::filesystem::path file, const Layout& layout, TokenSink& sink,
                         std::size_t first_line)
    : file_(std::move(file)), layout_(layout), sink_(sink), line_(first_line) {}

void TokenReader::read(std::string_view block) {
  while (!block.empty()) {
    const std::size_t left = block.size();
    const std::string_view line = take_line(block);
    const bool ends = line.size() < left;
    if (layout_.is_token_a_line() && (!ends || !unfinished_line_.empty())) {
      unfinished_line_ += line;
      if (unfinished_line_.size() > kLongestLine) {
        throw input_error(file_, line_, "this line is far too long to be one token",
                          "check the file, or give its " + option("format"));
      }
      if (ends) read_line(with_slack(std::exchange(unfinished_line_, {}), copy_));
    } else {
      read_line(line);
    }
    if (ends && !layout_.is_token_a_line()) sink_.end_sentence();
    if (ends) ++line_;
  }
}

void TokenReader::read_line(std::string_view line) {
  if (line.starts_with(kByteOrderMark)) line.remove_prefix(kByteOrderMark.size());
  if (starts_document(line)) sink_.start_document();
  if (layout_.format == Format::text) {
    return for_each_word(line, [&](std::string_view word) { add({word}); });
  }
  text_ = line = trimmed(line);
  if (line.empty()) {
    // In other formats this may be only the blank end of a block, within a line.
    if (layout_.is_token_a_line()) sink_.end_sentence();
    return;
  }
  if (is_structure(line)) return read_structure(line);
  if (layout_.format == Format::conllu) return read_conllu(line);
  if (layout_.format == Format::vertical) return read_columns(line);
  read_tagged(line);
}

void TokenReader::read_tagged(std::string_view line) {
  const bool slashed = layout_.format == Format::slashed;
  const bool has_escapes = slashed && line.find("\\/") != std::string_view::npos;
  for_each_word(line, [&](std::string_view text) {
    if (is_structure(text)) return read_structure(text);
    const Token token = split_token(text, slashed ? '/' : '_');
    if (has_escapes) {
      add_tagged({with_slack(without_escapes(token.word), copy_), token.tag});
    } else {
      add_tagged(token);
    }
  });
}

void TokenReader::read_columns(std::string_view line) {
  const bool tabs = layout_.separator == '\t';
  if (line_ == layout_.header_line) return;
  if (layout_.numbered ? line.starts_with('#') : tabs && line.starts_with("# ")) return;
  const char separator = tabs || line.find('\t') != std::string_view::npos ? '\t' : kBlanks;
  const auto take = [&] { return take_field(line, separator); };
  if (layout_.numbered && !is_word(take())) return;
  Token token = {take()};
  if (token.word.empty()) return;
  if (!layout_.tag) return add(token);
  for (std::size_t column = layout_.numbered ? 1 : 0; column < *layout_.tag; ++column) {
    token.tag = take();
  }
  add_tagged(token);
}

void TokenReader::read_conllu(std::string_view line) {
  if (line.starts_with('#')) return;
  // The last column is of no use here, and some programs leave it empty.
  std::array<std::string_view, kConlluColumns - 1> fields;
  std::size_t columns = 0;
  for (TabbedFields rest(line); columns < fields.size() && rest.has_more();)
    fields[columns++] = rest.take();
  if (columns < fields.size()) {
    throw input_error(
        file_, line_,
        fmt::format("{} has {}, but CoNLL-U has {} with tabs between them", in_quotes(line),
                    counted(columns, "column"), kConlluColumns),
        "if the file is cut short, copy it again; or give another " + option("format"));
  }
  if (!is_word(trimmed_field(fields[0]))) return;
  const std::string_view form = trimmed_field(fields[1]);
  const std::string_view universal = trimmed_field(fields[3]);
  if (!form.empty()) add({form, universal == "_" ? trimmed_field(fields[4]) : universal});
}

bool TokenReader::is_word(std::string_view id) const {
  const TokenId kind = token_id(id);
  if (kind != TokenId::none) return kind == TokenId::word;
  throw input_error(file_, line_, fmt::format("{} is not the number of a token", in_quotes(id)),
                    "start the line with an ID such as 3, 3-4 or 3.1, or a comment with #");
}

void TokenReader::read_structure(std::string_view structure) {
  if (parts_sentences(structure)) sink_.end_sentence();
}

void TokenReader::add(Token token) {
  ++tokens_;
  sink_.add(token);
}

void TokenReader::add_tagged(Token token) {
  if (token.tag.empty() && untagged_++ == 0) {
    first_untagged_ = fmt::format("{} on line {}", in_quotes(token.word), line_);
  }
  add(token);
}

std::optional<std::string> TokenReader::warning() const {
  if (untagged_ == 0) return {};
  return fmt::format("{}: counted {} without a tag, such as {}", file_.string(),
                     counted(untagged_, "token"), first_untagged_);
}

}  // namespace rsa::corpus
