#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <string_view>

#include "io/delimited.hpp"
#include "io/reader.hpp"

// What recognising a corpus and reading it must agree on.

namespace rsa::corpus {

/// How many bytes may be read past the end of a text. A sealed ParseBuffer has them.
constexpr std::size_t kSlack = 64;

/// In bytes, in a file of a token a line. A comment may quote a whole book.
constexpr std::size_t kLongestLine = std::size_t{64} << 20;

/// Spaces and control characters separate words.
inline bool is_gap(char c) { return static_cast<unsigned char>(c) <= ' '; }

/// A column of a line may hold one. Such a token is left out.
inline bool has_control(std::string_view word) {
  return std::ranges::any_of(word, [](char c) { return c != ' ' && is_gap(c); });
}

/// A bit for each of 64 bytes, set unless it is a gap.
inline std::uint64_t word_bits(const char* bytes) {
  constexpr std::uint64_t kEach = 0x0101010101010101;
  std::uint64_t bits = 0;
  for (std::size_t at = 0; at < 64; at += 8) {
    const auto eight = load<std::uint64_t>(bytes + at);
    const std::uint64_t above_space = ((eight & 0x7F * kEach) + (0x7F - ' ') * kEach) | eight;
    bits |= ((above_space >> 7 & kEach) * 0x0102040810204080 >> 56) << at;  // Gathers the top bits.
  }
  return bits;
}

/// Visits the words of `text`, which kSlack bytes follow. A branch for each byte would mispredict
/// at every word's end, so the ends are read off a mask.
template <typename Visit>
void for_each_word(std::string_view text, const Visit& visit) {
  const char* begin = nullptr;  // Of the word that is under way.
  for (std::size_t at = 0; at <= text.size(); at += 64) {
    const char* const bytes = text.data() + at;
    std::uint64_t bits = word_bits(bytes);
    if (text.size() - at < 64) bits &= (std::uint64_t{1} << (text.size() - at)) - 1;
    for (std::uint64_t edges = bits ^ (bits << 1 | (begin != nullptr ? 1 : 0)); edges != 0;
         edges &= edges - 1) {
      const char* const edge = bytes + std::countr_zero(edges);
      if (begin != nullptr) visit(std::string_view(begin, edge));
      begin = begin != nullptr ? nullptr : edge;
    }
  }
}

/// True for a trimmed line that is one XML-like tag, such as <s>, </p>, <g/> or <doc id="1">, and
/// for the line that starts a document in the files of the CoNLL-2003 task.
inline bool is_structure(std::string_view line) {
  if (!line.starts_with('<')) return line.starts_with('-') && line.starts_with("-DOCSTART-");
  if (line.size() < 3 || !line.ends_with('>')) return false;
  const char first = line[1];
  const bool is_letter = (first >= 'a' && first <= 'z') || (first >= 'A' && first <= 'Z');
  if (!is_letter && first != '/' && first != '?' && first != '!') return false;
  // In "<unk> NN <unknown>", the first tag closes too early.
  bool quoted = false;
  for (const char c : line.substr(0, line.size() - 1)) {
    if (c == '"') quoted = !quoted;
    if (c == '>' && !quoted) return false;
  }
  return true;
}

/// True for such a line if no sentence goes on across it, as one does across <g/> or <name>.
inline bool parts_sentences(std::string_view structure) {
  if (structure.starts_with('-')) return true;
  structure.remove_prefix(structure.starts_with("</") ? 2 : 1);
  constexpr std::array<std::string_view, 7> kNames = {"s",   "sentence", "p",   "paragraph",
                                                      "doc", "text",     "head"};
  return std::ranges::count(kNames, structure.substr(0, structure.find_first_of(" \t/>"))) > 0;
}

/// True for a line that opens a document: in CoNLL-U, CoNLL-2003, ukWaC or WikiExtractor's output.
inline bool starts_document(std::string_view line) {
  if (line.empty() || (line[0] != '#' && line[0] != '<' && line[0] != '-')) return false;
  const auto opens = [&](std::string_view mark) {
    return line.starts_with(mark) &&
           (line.size() == mark.size() || is_gap(line[mark.size()]) || line[mark.size()] == '>');
  };
  return opens("# newdoc") || opens("-DOCSTART-") || opens("<doc") || opens("<text");
}

/// As trimmed(), and quick for the many that need none of it.
inline std::string_view trimmed_field(std::string_view field) {
  return field.empty() || is_gap(field.front()) || is_gap(field.back()) ? trimmed(field) : field;
}

/// Removes the first field from `line`, and returns it trimmed.
inline std::string_view take_field(std::string_view& line, char separator = '\t') {
  const std::string_view field = line.substr(0, line.find(separator));
  line.remove_prefix(std::min(field.size() + 1, line.size()));
  if (separator == kBlanks) line = trimmed(line);
  return trimmed_field(field);
}

enum class TokenId {
  none,
  word,     ///< 3
  no_word,  ///< The range 3-4, whose words follow, or the empty node 3.1.
};

inline TokenId token_id(std::string_view field) {
  const auto is_digits = [](std::string_view text) {
    return !text.empty() && std::ranges::all_of(text, [](char c) { return c >= '0' && c <= '9'; });
  };
  if (is_digits(field)) return TokenId::word;
  const std::size_t mark = field.find_first_of("-.");
  return mark != std::string_view::npos && is_digits(field.substr(0, mark)) &&
                 is_digits(field.substr(mark + 1))
             ? TokenId::no_word
             : TokenId::none;
}

struct Token {
  std::string_view word;
  std::string_view tag = {};  ///< Empty if it has none.
};

/// TreeTagger marks no other end of a sentence.
inline bool ends_sentence(Token token) { return token.tag == "SENT"; }

/// Splits at the last `mark`, since a word such as 1/2 may hold it too.
inline Token split_token(std::string_view text, char mark) {
  const std::size_t at = text.rfind(mark);
  if (at == std::string_view::npos || at == 0 || at + 1 == text.size()) return {text};
  return {text.substr(0, at), text.substr(at + 1)};
}

}  // namespace rsa::corpus
