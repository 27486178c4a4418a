#pragma once

#include <cstddef>
#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "io/table.hpp"

namespace rsa::datasets {

/// Gathers what the files of one dataset have to report.
struct Remarks {
  std::vector<std::string> notes;
  std::vector<std::string> warnings;
  std::size_t skipped_lines = 0;
};

struct Row {
  std::size_t line = 0;
  std::vector<std::string> cells;  ///< The last is not empty.

  /// Empty past the row's end.
  std::string_view cell(std::size_t column) const {
    return column < cells.size() ? cells[column] : std::string_view{};
  }
  /// Whether header_key() of any cell is among the space-separated `keys`.
  bool has_key(std::string_view keys) const;
  /// The cells from `first` on that are not empty, a space apart.
  std::string joined(std::size_t first = 0) const;
  /// The cells, split again at blanks.
  std::vector<std::string> words() const;
};

using Columns = std::vector<std::size_t>;

/// One file of a dataset, less its comments. It keeps count of the rows that were of no use.
class Sheet {
 public:
  /// Whether a line that was split at some separator looks like one of the dataset's.
  using Fits = bool (*)(const Record&);
  static bool has_two_cells(const Record& record);

  /// `layout` says what the file should hold. Throws InputError.
  Sheet(std::filesystem::path file, std::string_view layout, Remarks& remarks,
        Fits fits = has_two_cells);

  char separator() const { return separator_; }
  const std::vector<Row>& rows() const { return rows_; }
  /// Removes the rows that `pick` picks, and returns them.
  std::vector<Row> extract(bool (*pick)(const Row&));

  /// Whether half of the rows are such, or more.
  bool has_many(bool (*is_such)(const Row&)) const;
  /// The commonest number of cells in a row.
  std::size_t usual_width() const;
  /// Those that most rows fill, less one that numbers the rows.
  Columns columns() const;
  bool holds_numbers(std::size_t column) const;
  std::size_t distinct_values(std::size_t column) const;
  /// True if `row` fills all of `columns`. Between blanks a word with a space in it would shift
  /// the cells, so there the row must also have `width` of them.
  bool fills(const Row& row, const Columns& columns, std::size_t width) const;

  /// Removes the first `count` rows as titles.
  void drop_titles(std::size_t count);
  /// Removes the rows before the first of the usual width as titles.
  void drop_odd_titles();
  /// Removes the row at `index`, which names the columns, its repeats, and the titles above it.
  void take_header(std::size_t index);
  /// Does so for the first of the top rows that `is_header` accepts, and says if there was one.
  bool find_header(bool (*is_header)(const Row&));
  /// Takes the comment just above the rows as their header, if it has as many cells.
  void take_commented_header();

  std::size_t header_width() const { return header_.cells.size(); }
  /// The header's cell as header_key() gives it. Empty without a header.
  std::string key(std::size_t column) const { return header_key(header_.cell(column)); }
  /// Those of `columns` whose key is among the space-separated `keys`.
  Columns named(const Columns& columns, std::string_view keys) const;
  /// The column that a user named, or numbered from 1. Throws InputError.
  std::size_t chosen_column(std::string_view choice) const;
  /// Such as "4 ('SimLex999')", or "3, 5".
  std::string describe(const Columns& columns) const;

  void note(std::string_view text) const;
  void warn(std::string_view text) const;
  void skip(const Row& row, std::string_view why);
  /// Reports the skipped rows. Throws InputError if there are no `items`, or if most rows were
  /// skipped, which points to a misread layout.
  void finish(std::size_t items, std::string_view noun) const;

  /// Names the file, and the line unless that is 0. By default the remedy is the layout.
  InputError error(std::size_t line, std::string_view cause, std::string_view remedy = {}) const;

 private:
  void mend_separators(const std::vector<std::string>& texts);
  bool numbers_rows(std::size_t column) const;

  std::filesystem::path file_;
  std::string_view layout_;
  Remarks& remarks_;
  char separator_ = kBlanks;
  std::vector<Row> rows_;
  Row header_;
  Row top_comment_;  // The last before any row.
  std::size_t skipped_ = 0;
  std::string first_skips_;
};

/// The text files in and below `folder`, in order of their paths, less read-me files and the like.
/// Throws InputError if there is none.
std::vector<std::filesystem::path> files_in(const std::filesystem::path& folder);

/// A file's name less its extension and that of its compression, or a folder's name. Printable.
std::string stem_of(const std::filesystem::path& path);

}  // namespace rsa::datasets
