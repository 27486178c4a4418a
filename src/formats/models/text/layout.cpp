#include "formats/models/text/layout.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <functional>
#include <map>
#include <span>
#include <utility>

#include "base/input_error.hpp"
#include "formats/models/limits.hpp"
#include "formats/models/text/numbers.hpp"
#include "formats/models/text/picked_columns.hpp"
#include "formats/models/text/row_splitter.hpp"

namespace rsa::models {
namespace {

// What one line is made of, under one guess at the separator and the decimal mark.
struct LineShape {
  std::string_view text;
  std::size_t fields = 0;
  std::size_t numbers = 0;
  std::size_t last_numbers = 0;    // in a row at the line's end
  std::size_t longest_run = 0;     // of numbers
  std::size_t run_after_text = 0;  // the longest that does not start the line
  std::size_t fractions = 0;       // numbers not written as whole ones
  bool first_is_number = false;
  bool first_is_whole = false;
  bool first_is_empty = false;
  bool counts_up = false;  // the numbers are 0, 1, 2... or 1, 2, 3...
  bool names_the_words = false;
  bool has_quotes = false;
  bool maybe_thousands = true;  // each comma could separate thousands

  // The size of the vector, were the word first, or else last.
  std::size_t after_word() const { return std::min(last_numbers, fields - 1); }
  std::size_t before_word() const {
    return first_is_number && last_numbers == 0 && numbers == fields - 1 ? numbers : 0;
  }
};

LineShape shape_of(std::string_view line, std::span<const std::string_view> fields, char mark) {
  LineShape shape{.text = line, .fields = fields.size()};
  shape.first_is_empty = fields.front().empty();
  double previous = 0;
  for (const std::string_view& field : fields) {
    const std::optional<double> number = parse_number(field, mark);
    shape.last_numbers = number ? shape.last_numbers + 1 : 0;
    if (!number) continue;
    shape.longest_run = std::max(shape.longest_run, shape.last_numbers);
    if (std::cmp_less_equal(shape.last_numbers, &field - fields.data())) {
      shape.run_after_text = std::max(shape.run_after_text, shape.last_numbers);
    }
    const bool whole = is_whole_number(field);
    ++shape.numbers;
    shape.fractions += whole ? 0 : 1;
    shape.maybe_thousands = shape.maybe_thousands && (whole || could_be_thousands(field));
    shape.counts_up = shape.numbers == 1 ? *number == 0 || *number == 1
                                         : shape.counts_up && *number == previous + 1;
    previous = *number;
    if (&field == fields.data()) {
      shape.first_is_number = true;
      shape.first_is_whole = whole;
    }
  }
  constexpr std::array<std::string_view, 6> kNames{"", "word", "Word", "words", "token", "term"};
  shape.names_the_words = (line.starts_with(' ') && shape.numbers == shape.fields) ||
                          std::any_of(kNames.begin(), kNames.end(), [&](std::string_view name) {
                            return name == fields.front() || name == fields.back();
                          });
  shape.has_quotes = line.find('"') != std::string_view::npos;
  return shape;
}

// The value above 0 that most lines have, the earliest winning a tie; 0 if there is none.
template <class Measure>
std::size_t most_common(std::span<const LineShape> lines, Measure measure) {
  std::map<std::size_t, std::size_t> votes;
  std::size_t winner = 0;
  for (const LineShape& line : lines) {
    const std::size_t value = std::invoke(measure, line);
    if (value > 0 && ++votes[value] > votes[winner]) winner = value;
  }
  return winner;
}

// Where in a line its vector lies.
enum class VectorPlace { after_word, before_word, before_remarks, as_declared };

struct Guess {
  TextLayout layout;
  VectorPlace place = VectorPlace::after_word;
  std::vector<LineShape> lines;
  std::string_view header;  // the line that names the columns, if any does

  std::size_t width(const LineShape& line) const {
    if (place == VectorPlace::after_word) return line.after_word();
    if (place == VectorPlace::before_word) return line.before_word();
    if (place == VectorPlace::as_declared) return line.longest_run;
    return line.run_after_text > 1 ? line.run_after_text : 0;
  }

  // How many of the lines' numbers this guess accounts for.
  std::size_t score() const {
    const auto fitting = std::ranges::count_if(
        lines, [&](const LineShape& line) { return width(line) == layout.dim; });
    // Between blanks, text after the numbers is damage unless most lines have it.
    const bool doubtful = place == VectorPlace::before_remarks && layout.separator == kBlanks;
    return layout.dim * static_cast<std::size_t>(fitting) / (doubtful ? 2 : 1);
  }
};

Guess split_lines(std::string_view head, char separator, char mark) {
  Guess guess;
  guess.layout.separator = separator;
  guess.layout.decimal_mark = mark;
  guess.layout.quoting = true;
  Record record;
  while (!head.empty() && guess.lines.size() < kHeadLines) {
    const std::string_view line = take_line(head);
    split_fields(line, guess.layout, record);
    if (!record.fields.empty()) guess.lines.push_back(shape_of(line, record.fields, mark));
  }
  return guess;
}

// Of the decimal mark and the vector's place. The earlier wins a tie.
Guess best_guess(std::string_view head, char separator, std::span<const VectorPlace> places) {
  Guess best;
  if (head.find(separator) == std::string_view::npos) return best;
  for (const char mark : {'.', ','}) {
    if (mark == ',' && (separator == '|' || head.find(',') == std::string_view::npos)) continue;
    Guess guess = split_lines(head, separator, mark);
    if (guess.lines.empty()) continue;
    // A first line may be a header, so its vote comes last.
    std::vector<LineShape> voters = guess.lines;
    std::rotate(voters.begin(), voters.begin() + 1, voters.end());
    for (const VectorPlace place : places) {
      guess.place = place;
      guess.layout.dim =
          most_common(voters, [&](const LineShape& line) { return guess.width(line); });
      if (guess.score() > best.score()) best = guess;
    }
  }
  return best;
}

// pandas names columns 0, 1, 2..., which looks like a vector.
bool has_numbered_columns(const LineShape& line, const Guess& guess) {
  const std::size_t dim = guess.layout.dim;
  // Several columns of numbers may have names, as in "word,rank,count,0,1,2".
  const bool among_names = line.numbers > 2 && line.fields > dim && line.fields > line.numbers + 2;
  if (!line.counts_up ||
      (line.numbers + 1 < dim && !(among_names && guess.layout.separator != kBlanks)))
    return false;
  const bool others_differ =
      std::any_of(guess.lines.begin(), guess.lines.end(),
                  [](const LineShape& other) { return other.fractions > 0; });
  const bool is_a_table = guess.layout.separator != kBlanks || line.numbers == line.fields;
  return (line.names_the_words && (others_differ || dim > 2)) ||
         (is_a_table && dim > (others_differ ? 3 : 8));
}

// A declared table may name its columns by any whole numbers, such as years.
bool has_numbers_for_names(const LineShape& line, const Guess& guess) {
  return guess.place == VectorPlace::as_declared && line.names_the_words && line.fractions == 0 &&
         guess.lines.back().fractions > 0;
}

bool is_count_header(const LineShape& line, const Guess& guess) {
  const auto header = CountHeader::parse(line.text);
  if (!header || (header->rows == 0 && header->dim == 1)) return false;  // columns 0 and 1
  // "2010 5" may be the first row of a model of one dimension.
  return guess.layout.dim > 1 || header->dim == 1 || guess.lines.size() == 1;
}

// A damaged first row must be reported, not skipped as a title.
bool may_be_a_row(const LineShape& line, const Guess& guess) {
  if (guess.width(line) >= guess.layout.dim || opens_a_quote(line.text)) return true;
  if (line.numbers == 0) return false;
  const bool has_text = line.fields > line.numbers + 1;
  return guess.layout.count_header || (2 * line.numbers >= guess.layout.dim &&
                                       (!has_text || line.fractions > 0 || line.numbers > 2));
}

bool is_as_wide_as_a_header(const LineShape& line, const Guess& guess) {
  if (line.fields <= guess.layout.dim + 2) return line.fields >= guess.layout.dim;
  const bool has_other_columns =
      guess.place == VectorPlace::before_remarks || guess.place == VectorPlace::as_declared;
  const bool fits_the_rows = line.fields <= guess.lines.back().fields;
  return guess.layout.separator == kBlanks ? has_other_columns && fits_the_rows
                                           : has_other_columns || fits_the_rows;
}

// Moves what lies above the first row from `guess.lines` into the layout.
void take_preamble(Guess& guess) {
  TextLayout& layout = guess.layout;
  bool numbered_columns = false;
  auto line = guess.lines.begin();
  for (; line != guess.lines.end(); ++line) {
    if (!layout.count_header && is_count_header(*line, guess)) {
      layout.count_header = CountHeader::parse(line->text);
    } else if (!layout.count_header && !numbered_columns &&
               (has_numbered_columns(*line, guess) ||
                (guess.header.empty() && has_numbers_for_names(*line, guess)))) {
      numbered_columns = true;
      guess.header = line->text;
    } else if (may_be_a_row(*line, guess)) {
      break;
    } else if (line->numbers == 0 && is_as_wide_as_a_header(*line, guess)) {
      guess.header = line->text;
    } else {
      layout.titles.emplace_back(trimmed(line->text));
    }
  }
  layout.column_names = !guess.header.empty();
  guess.lines.erase(guess.lines.begin(), line);
}

template <class Test>
bool all_lines(const Guess& guess, Test test) {
  return std::ranges::all_of(guess.lines,
                             [&](const LineShape& line) { return std::invoke(test, line); });
}

HeadTable table_of(const Guess& guess) {
  std::vector<Record> rows(guess.lines.size());
  for (std::size_t i = 0; i < rows.size(); ++i)
    split_fields(guess.lines[i].text, guess.layout, rows[i]);
  Record header;
  split_fields(guess.header, guess.layout, header);
  return {header, std::move(rows), guess.layout.decimal_mark};
}

// Settles which fields of a row are its number, its word and its vector. Returns false if the rows
// have other columns too.
bool assign_columns(Guess& guess, const HeadTable& table, const std::filesystem::path& file,
                    const std::function<bool()>& has_vocabulary) {
  if (guess.place == VectorPlace::before_remarks) return false;
  TextLayout& layout = guess.layout;
  const auto all = [&](auto test) { return all_lines(guess, test); };
  const bool numbered = all(&LineShape::first_is_whole);
  const bool counts_only = all([](const LineShape& line) { return line.fractions == 0; });
  const std::size_t fields = most_common(guess.lines, &LineShape::fields);

  if (guess.place == VectorPlace::before_word) {
    layout.word_column = WordColumn::last;
    layout.row_numbers = numbered && !counts_only && layout.column_names;
    layout.dim -= layout.row_numbers ? 1 : 0;
  } else if (layout.count_header) {
    if (layout.dim > layout.count_header->dim) {
      throw input_error(file,
                        fmt::format("the header names {} dimensions, but the first rows have {}",
                                    layout.count_header->dim, layout.dim),
                        "correct the header, or remove it");
    }
    layout.dim = layout.count_header->dim;
    if (fields == layout.dim && all(&LineShape::first_is_number) && has_vocabulary())
      layout.word_column = WordColumn::none;
  } else if (fields == layout.dim + 1 && all(&LineShape::first_is_number) &&
             (!numbered || has_vocabulary())) {
    layout.word_column = WordColumn::none;
    layout.row_numbers = numbered && layout.column_names && !counts_only;
    layout.dim += layout.row_numbers ? 0 : 1;
  } else if (fields > layout.dim + 1) {
    layout.row_numbers = (numbered || all(&LineShape::first_is_empty)) &&
                         (layout.separator != kBlanks || layout.column_names);
    if (layout.separator != kBlanks && fields > layout.dim + (layout.row_numbers ? 2 : 1))
      return false;
  }
  // A column of remarks may be empty in all the first rows.
  return layout.separator == kBlanks || layout.word_column != WordColumn::first ||
         table.columns() <= fields || table.name(fields).empty();
}

ColumnRange vector_columns(const TextLayout& layout) {
  const std::size_t before =
      (layout.row_numbers ? 1 : 0) + (layout.word_column == WordColumn::first ? 1 : 0);
  const std::size_t first = layout.picked ? layout.picked->first : before;
  return {first, first + layout.dim};
}

bool shows_float64(const DenseHead& head) {
  const TextLayout& layout = head.layout;
  return std::ranges::any_of(head.table.rows(), [&](const Record& row) {
    const auto fields = std::span(row.fields);
    const bool word_first = layout.word_column == WordColumn::first;
    const auto numbers = layout.picked ? cells_of(row, head.vector)
                         : word_first  ? fields.subspan(1)
                                       : fields.first(fields.size() - 1);
    return std::ranges::any_of(numbers, [&](std::string_view field) {
      return has_float64_digits(field, layout.decimal_mark);
    });
  });
}

// Throws InputError unless some rows follow what lies above them.
void require_rows(const Guess& guess, const TextHead& head) {
  if (const auto& header = guess.layout.count_header) {
    check_shape(head.file(), std::max<std::uint64_t>(header->rows, 1), header->dim);
    if (guess.lines.empty()) {
      throw cut_short(head.file(),
                      fmt::format("the header names {} words, but none follows", header->rows));
    }
  }
  if (!guess.lines.empty()) return;
  const std::string_view text = head.text();
  const std::size_t start = std::min(text.find_first_not_of(" \t\r\n"), text.size());
  if (start == text.size()) throw input_error(head.file(), "the file is empty", "export it again");
  throw input_error(head.file(),
                    fmt::format("found no vectors in this text, which starts with {}",
                                in_quotes(text.substr(start, text.find('\n', start) - start))),
                    "each line of a text model holds a word and then its numbers;\n"
                    "in a table with other columns too, name the vector's with columns=FIRST:LAST "
                    "in the model list");
}

}  // namespace

std::optional<CountHeader> CountHeader::parse(std::string_view line) {
  const std::string gaps = std::string(kAllSeparators) + '\r';
  std::array<std::uint64_t, 2> numbers{};
  for (std::uint64_t& number : numbers) {
    line.remove_prefix(std::min(line.find_first_not_of(gaps), line.size()));
    const auto [end, failure] = std::from_chars(line.data(), line.data() + line.size(), number);
    if (failure != std::errc{}) return {};
    line.remove_prefix(static_cast<std::size_t>(end - line.data()));
  }
  if (line.find_first_not_of(gaps) != std::string_view::npos) return {};
  return CountHeader{numbers[0], numbers[1]};
}

DenseHead detect_layout(const TextHead& head, std::string_view columns,
                        const std::function<bool()>& has_vocabulary) {
  using enum VectorPlace;
  const std::vector<VectorPlace> places = columns.empty()
                                              ? std::vector{after_word, before_word, before_remarks}
                                              : std::vector{as_declared};
  const auto fit = [&](char separator) {
    return static_cast<double>(best_guess(head.text(), separator, places).score());
  };
  Guess guess = best_guess(head.text(), guess_separator(fit), places);
  take_preamble(guess);
  require_rows(guess, head);

  TextLayout& layout = guess.layout;
  layout.begin = head.offset_of(guess.lines[0].text);
  layout.quoting = layout.separator == ',' || layout.separator == ';' || layout.column_names ||
                   (guess.lines.size() > 1 && all_lines(guess, &LineShape::has_quotes));
  HeadTable table = table_of(guess);
  if (!columns.empty()) {
    pick_declared_columns(table, columns, head.file(), has_vocabulary, layout);
  } else if (!assign_columns(guess, table, head.file(), has_vocabulary)) {
    pick_columns_before_remarks(table, head.file(), layout);
  }
  if (layout.decimal_mark == ',' && all_lines(guess, &LineShape::maybe_thousands)) {
    throw doubtful_commas(head.file(), guess.lines[0].text);
  }
  check_shape(head.file(), 1, layout.dim);
  DenseHead found{layout, std::move(table), vector_columns(layout)};
  if (shows_float64(found)) found.layout.precision = Precision::float64;
  return found;
}

}  // namespace rsa::models
