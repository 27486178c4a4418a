#include "formats/models/text/sparse_lines.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "base/input_error.hpp"
#include "formats/models/text/numbers.hpp"
#include "formats/models/text/row_splitter.hpp"
#include "io/numbers.hpp"

namespace rsa::models {
namespace {

// A context may hold colons itself.
std::optional<WrittenEntry> as_pair(std::string_view field, char decimal_mark) {
  const std::size_t colon = field.rfind(':');
  if (colon == std::string_view::npos || colon == 0) return {};
  const std::string_view spelled = field.substr(colon + 1);
  const std::optional<double> value = parse_number(spelled, decimal_mark);
  if (!value) return {};
  return WrittenEntry{field.substr(0, colon), spelled, *value};
}

// The first lines, as one separator and decimal mark split them.
struct SparseGuess {
  SparseLayout layout;
  std::vector<Record> lines;
  std::ptrdiff_t score = 0;  // The entries that it finds, less what speaks against it.

  char mark() const { return layout.text.decimal_mark; }
  bool is_pair(std::string_view field) const { return as_pair(field, mark()).has_value(); }

  std::span<const std::string_view> cells(const Record& line) const {
    return cells_of(line, {layout.text.row_numbers ? 1U : 0U, line.fields.size()});
  }

  bool is_row(const Record& line) const {
    if (layout.kind == SparseLayout::Kind::pairs)
      return std::ranges::any_of(line.fields, [&](auto field) { return is_pair(field); });
    return cells(line).size() == 3 && parse_number(line.fields.back(), mark());
  }

  // A word or a context is no fraction.
  bool is_triple(const Record& line) const {
    const auto is_key = [&](std::string_view cell) {
      return column_number(cell) || !parse_number(cell, mark());
    };
    return is_row(line) && is_key(cells(line)[0]) && is_key(cells(line)[1]);
  }

  std::ptrdiff_t score_of(const Record& line) const {
    if (CountHeader::parse(line.text)) return 0;
    // A row of other numbers counts for more than a title does.
    if (layout.kind == SparseLayout::Kind::triples)
      return is_triple(line) ? 2 : parse_number(line.fields.back(), mark()) ? -4 : -1;
    // One field that other separators would split speaks against this one.
    if (line.fields.size() == 1 &&
        line.fields[0].find_first_of(kAllSeparators) != std::string_view::npos)
      return -1;
    const auto rest = cells_of(
        line,
        {is_pair(line.fields.front()) && line.fields.size() == 1 ? 0U : 1U, line.fields.size()});
    const auto comment = std::ranges::find(rest, "#");
    return 2 * std::count_if(rest.begin(), comment, [&](auto field) { return is_pair(field); }) -
           (comment - rest.begin());
  }
};

SparseGuess guess_sparse(std::string_view head, SparseLayout::Kind kind, char separator,
                         char mark) {
  constexpr std::size_t kLongestTriple = 1000;
  constexpr std::size_t kMostWideLines = 4;
  std::size_t wide_lines = 0;
  SparseGuess guess;
  guess.layout.kind = kind;
  guess.layout.text.separator = separator;
  guess.layout.text.decimal_mark = mark;
  guess.layout.text.quoting = true;
  while (!head.empty()) {
    const std::string_view line = take_line(head);
    if (kind == SparseLayout::Kind::triples && line.size() > kLongestTriple) return {};
    Record record;
    split_fields(line, guess.layout.text, record);
    if (record.fields.empty()) continue;
    // A few rows of many columns are enough to rule triples out.
    if (kind == SparseLayout::Kind::triples && record.fields.size() > 4 &&
        ++wide_lines > kMostWideLines)
      return {};
    guess.lines.push_back(std::move(record));
  }
  // pandas numbers the rows, under an empty name.
  guess.layout.text.row_numbers = kind == SparseLayout::Kind::triples && !guess.lines.empty() &&
                                  guess.lines[0].fields.size() == 4 &&
                                  guess.lines[0].fields[0].empty() &&
                                  !parse_number(guess.lines[0].fields[1], mark);
  const auto ends_with_the_mark = [&](const Record& line) {
    return line.fields.back().find(',') != std::string_view::npos && guess.is_row(line);
  };
  if (mark == ',' && std::ranges::none_of(guess.lines, ends_with_the_mark)) return {};
  for (const Record& line : guess.lines) guess.score += guess.score_of(line);
  return guess;
}

// pandas names columns that have no names 0, 1, 2, and an index not at all.
bool is_numbered_header(const SparseGuess& guess, std::span<const std::string_view> cells) {
  if (cells.size() != 3 || !counts_up(cells.last(2))) return false;
  return cells[0].empty() || (cells[0] == "0" && !whole_number(guess.lines.back().fields[0]));
}

// Also a damaged row, or a word without entries: neither must be skipped as a title.
bool starts_the_entries(const SparseGuess& guess, const Record& line) {
  const auto cells = guess.cells(line);
  if (guess.layout.kind == SparseLayout::Kind::pairs) {
    return guess.is_row(line) || (cells.size() == 1 && !line.text.starts_with("sep="));
  }
  if (cells.size() < 2 || (&line == guess.lines.data() && is_numbered_header(guess, cells)))
    return false;
  if (cells.size() >= 3 && parse_number(cells.back(), guess.mark())) return true;
  // A header's names do not come again in their columns.
  const auto shares_a_key = [&](const Record& other) {
    const auto keys = guess.cells(other);
    return &other != &line && keys.size() == 3 && (keys[0] == cells[0] || keys[1] == cells[1]);
  };
  return !names_words(cells[0]) && !names_words(cells[1]) &&
         ((cells.size() <= 3 && column_number(cells[1])) ||
          std::ranges::any_of(guess.lines, shares_a_key));
}

// Moves what lies above the first row from `guess.lines` into the layout.
void take_sparse_preamble(SparseGuess& guess) {
  TextLayout& text = guess.layout.text;
  auto line = guess.lines.begin();
  for (; line != guess.lines.end(); ++line) {
    const auto cells = guess.cells(*line);
    if (const auto counts = CountHeader::parse(line->text); counts && !text.count_header) {
      text.count_header = counts;
    } else if (starts_the_entries(guess, *line)) {
      break;
    } else if (guess.layout.kind == SparseLayout::Kind::triples && cells.size() == 3) {
      text.column_names = true;
      if (names_words(cells[1]) && !names_words(cells[0])) text.word_column = WordColumn::last;
    } else {
      text.titles.emplace_back(trimmed(line->text));
    }
  }
  guess.lines.erase(guess.lines.begin(), line);
}

bool has_a_colon_before_a_number(std::string_view text) {
  for (std::size_t at = text.find(':'); at < text.size() - 1; at = text.find(':', at + 1)) {
    if (std::string_view("0123456789+-.").find(text[at + 1]) != std::string_view::npos) return true;
  }
  return false;
}

// Up to the end of the last line that has a vote.
std::string_view first_lines(std::string_view head) {
  std::string_view rest = head;
  for (std::size_t lines = 0; !rest.empty() && lines < kHeadLines;)
    lines += trimmed(take_line(rest)).empty() ? 0 : 1;
  return head.substr(0, head.size() - rest.size());
}

bool has_doubtful_commas(const SparseGuess& guess) {
  return guess.mark() == ',' && std::ranges::all_of(guess.lines, [](const Record& line) {
           const std::string_view last = line.fields.back();
           const std::string_view value = last.substr(last.rfind(':') + 1);
           return value.find(',') == std::string_view::npos || could_be_thousands(value);
         });
}

}  // namespace

std::optional<std::uint64_t> column_number(std::string_view context) {
  // A table of floats has its whole numbers as 7.0.
  return whole_number(context.substr(0, context.size() - (context.ends_with(".0") ? 2 : 0)));
}

std::optional<SparseLayout> detect_sparse_layout(const TextHead& head) {
  using enum SparseLayout::Kind;
  const std::string_view start = first_lines(head.text());
  const auto has = [&](char c) { return start.find(c) != std::string_view::npos; };
  SparseGuess best;
  for (const auto kind : {pairs, triples}) {
    for (const char separator : kAllSeparators) {
      for (const char mark : {'.', ','}) {
        if ((kind == pairs && !has_a_colon_before_a_number(start)) || !has(separator) ||
            (mark == ',' && (separator == ',' || !has(','))))
          continue;
        SparseGuess guess = guess_sparse(start, kind, separator, mark);
        if (guess.score > best.score) best = std::move(guess);
      }
    }
    if (best.score > 0) break;
  }
  take_sparse_preamble(best);
  if (best.lines.empty()) return {};

  TextLayout& text = best.layout.text;
  const auto all = [&](auto test) { return std::ranges::all_of(best.lines, test); };
  if (has_doubtful_commas(best)) {
    throw doubtful_commas(head.file(), best.lines[0].text);
  }
  text.begin = head.offset_of(best.lines[0].text);
  text.quoting = text.separator == ',' || text.separator == ';' || text.column_names ||
                 all([](const Record& line) { return line.quoted; });
  if (best.layout.kind == pairs) {
    if (all([&](const Record& line) { return best.is_pair(line.fields.front()); }))
      text.word_column = WordColumn::none;
    return best.layout;
  }
  // Such a header says how many numbers a dense row has.
  if (text.count_header && text.count_header->dim <= 2) return {};
  const auto named = std::ranges::count_if(best.lines, [&](const Record& line) {
    return best.is_row(line) && !parse_number(best.cells(line)[1], best.mark());
  });
  const bool numbered =
      all([](const Record& line) { return is_whole_number(line.fields.front()); });
  best.layout.may_be_dense = 2 * named <= std::ssize(best.lines) || (numbered && !text.row_numbers);
  return best.layout;
}

bool SparseSplitter::split(std::string_view line) {
  split_fields(line, layout_.text, record_);
  if (record_.fields.empty() || trimmed(line) == "\x1a") return false;
  entries_.clear();
  if (layout_.kind == SparseLayout::Kind::triples) {
    take_triple();
  } else {
    take_pairs();
  }
  check_word_length(word_);
  return true;
}

void SparseSplitter::take_triple() {
  const TextLayout& text = layout_.text;
  const auto cells = cells_of(record_, {text.row_numbers ? 1U : 0U, record_.fields.size()});
  const std::size_t size = cells.size();
  // A context that is a number shows where a word with spaces ends.
  const bool has_long_word = size > 3 && layout_.may_be_dense && text.separator == kBlanks &&
                             column_number(cells[size - 2]) &&
                             !(is_whole_number(cells[size - 3]) && is_whole_number(cells.back()));
  if (size != 3 && !has_long_word) {
    throw LineFault(
        fmt::format("{} is no triple of a word, a context and a value, as the first lines are",
                    in_quotes(record_.text)),
        kMendOrFetch);
  }
  const bool swapped = text.word_column == WordColumn::last && size == 3;
  word_ = cells[swapped ? 1 : 0];
  for (const std::string_view part : cells.subspan(1, size - 3)) (word_ += ' ') += part;
  entries_.push_back({cells[swapped ? 0 : size - 2], cells.back(),
                      finite_number(cells.back(), text.decimal_mark, 0, 1)});
}

void SparseSplitter::take_pairs() {
  const char mark = layout_.text.decimal_mark;
  std::span<const std::string_view> fields = record_.fields;
  word_.clear();
  if (layout_.text.word_column == WordColumn::first) {
    // A word may hold separators, if a pair follows to show where it ends.
    const auto end = std::find_if(fields.begin() + 1, fields.end(), [](std::string_view field) {
      return field == "#" || field.find(':') != std::string_view::npos;
    });
    word_ = fields.front();
    if (end != fields.end()) {
      for (const std::string_view part : std::span(fields.begin() + 1, end))
        (word_ += layout_.text.separator) += part;
    }
    fields = {end == fields.end() ? fields.begin() + 1 : end, fields.end()};
  }
  for (const std::string_view field : fields) {
    if (field == "#") break;  // SVMlight's comment
    const std::optional<WrittenEntry> entry = as_pair(field, mark);
    if (!entry || !std::isfinite(entry->value)) {
      throw LineFault(fmt::format("{} is no pair of a context and a finite number, such as 7:0.5",
                                  in_quotes(field)),
                      kMendOrFetch);
    }
    entries_.push_back(*entry);
  }
}

}  // namespace rsa::models
