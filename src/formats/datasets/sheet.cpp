#include "formats/datasets/sheet.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>
#include <system_error>
#include <utility>

#include "base/input_error.hpp"
#include "base/utf8.hpp"
#include "base/wording.hpp"
#include "io/numbers.hpp"

namespace rsa::datasets {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kCompressed = ".gz .bz2 .xz .zst";

// A spreadsheet keeps padding inside quotes, and a web page pads with no-break spaces.
std::string_view unpadded(std::string_view cell) {
  constexpr std::string_view kNoBreak = "\u00A0";
  for (cell = trimmed(cell);; cell = trimmed(cell)) {
    if (cell.starts_with(kNoBreak)) {
      cell.remove_prefix(kNoBreak.size());
    } else if (cell.ends_with(kNoBreak)) {
      cell.remove_suffix(kNoBreak.size());
    } else {
      return cell;
    }
  }
}

Row row_of(const Record& record, std::size_t line) {
  Row row{line, {}};
  for (const std::string_view field : record.fields) row.cells.emplace_back(unpadded(field));
  while (!row.cells.empty() && row.cells.back().empty()) row.cells.pop_back();
  return row;
}

bool is_hidden(const fs::path& path) {
  const std::string name = path.filename().string();
  return name.starts_with('.') || name == "__MACOSX";
}

bool is_data_file(fs::path path) {
  if (is_one_of(path.extension().string(), kCompressed)) path.replace_extension();
  const std::string name = lowercase(path.filename().string());
  return !name.starts_with("readme") && !name.starts_with("licen") && !name.ends_with('~') &&
         !is_one_of(lowercase(path.extension().string()),
                    ".json .md .pdf .html .bib .py .pl .sh .zip .ini .db");
}

}  // namespace

bool Row::has_key(std::string_view keys) const {
  return std::ranges::any_of(cells,
                             [&](const auto& text) { return is_one_of(header_key(text), keys); });
}

std::string Row::joined(std::size_t first) const {
  std::string text;
  for (std::size_t column = first; column < cells.size(); ++column) {
    if (!cells[column].empty()) text.append(text.empty() ? "" : " ").append(cells[column]);
  }
  return text;
}

std::vector<std::string> Row::words() const {
  const std::string text = joined();
  Record record;
  split_record(text, {kBlanks, Quoting::none}, record);
  return {record.fields.begin(), record.fields.end()};
}

bool Sheet::has_two_cells(const Record& record) {
  return std::ranges::count_if(record.fields, [](auto field) { return !field.empty(); }) >= 2;
}

Sheet::Sheet(fs::path file, std::string_view layout, Remarks& remarks, Fits fits)
    : file_(std::move(file)), layout_(layout), remarks_(remarks) {
  // Blanks split whatever tabs split, and phrases too, so they must fit clearly better to win.
  const Table table(file_, {"dataset", layout, 256 << 20, 1 << 20},
                    [&](const Record& record, char separator) {
                      if (record.text.starts_with('#') || !fits(record)) return 0.0;
                      return separator == kBlanks ? 0.6 : 1.0;
                    });
  separator_ = table.separator();
  for (const std::string& text : table.notes()) note(text);
  std::vector<std::string> texts;
  table.for_each_row([&](const TableRow& record) {
    Row row = row_of(record, record.line);
    if (row.cells.empty()) return;
    if (!row.joined().starts_with('#')) {
      rows_.push_back(std::move(row));
      texts.emplace_back(record.text);
    } else if (rows_.empty()) {
      top_comment_ = std::move(row);
    }
  });
  mend_separators(texts);
}

// Files that were edited by hand have spaces for tabs here and there.
void Sheet::mend_separators(const std::vector<std::string>& texts) {
  if (separator_ != '\t') return;
  const std::size_t width = usual_width();
  bool below_titles = false;
  Record record;
  for (std::size_t at = 0; at < rows_.size(); ++at) {
    below_titles = below_titles || rows_[at].cells.size() == width;
    if (rows_[at].cells.size() == width || rows_[at].cell(0).starts_with(':')) continue;
    split_record(texts[at], {kBlanks, Quoting::none}, record);
    if (record.fields.size() == width && (below_titles || is_number(record.fields.back()))) {
      rows_[at] = row_of(record, rows_[at].line);
    }
  }
}

std::vector<Row> Sheet::extract(bool (*pick)(const Row&)) {
  std::vector<Row> picked;
  std::ranges::copy_if(rows_, std::back_inserter(picked), pick);
  std::erase_if(rows_, pick);
  return picked;
}

bool Sheet::has_many(bool (*is_such)(const Row&)) const {
  const auto such = static_cast<std::size_t>(std::ranges::count_if(rows_, is_such));
  return such > 0 && 2 * such >= rows_.size();
}

std::size_t Sheet::usual_width() const {
  std::map<std::size_t, std::size_t> rows_by_width{{0, 0}};
  for (const Row& row : rows_) ++rows_by_width[row.cells.size()];
  const auto rarer = [](const auto& a, const auto& b) { return a.second < b.second; };
  return std::max_element(rows_by_width.rbegin(), rows_by_width.rend(), rarer)->first;
}

bool Sheet::numbers_rows(std::size_t column) const {
  if (!holds_numbers(column)) return false;
  if (header_width() > 0 && (key(column).empty() || is_one_of(key(column), "id index no n row"))) {
    return true;
  }
  std::size_t rises = 0;
  double last = -1;
  for (const Row& row : rows_) {
    const auto number = parse_number(row.cell(column));
    if (!number) continue;
    if (!number->whole() || number->value <= last) return false;
    last = number->value;
    ++rises;
  }
  return rises >= 2;
}

Columns Sheet::columns() const {
  std::vector<std::size_t> filled;
  for (const Row& row : rows_) {
    filled.resize(std::max(filled.size(), row.cells.size()));
    for (std::size_t column = 0; column < row.cells.size(); ++column) {
      if (!row.cells[column].empty()) ++filled[column];
    }
  }
  Columns found;
  for (std::size_t column = 0; column < filled.size(); ++column) {
    if (2 * filled[column] > rows_.size()) found.push_back(column);
  }
  if (!found.empty() && numbers_rows(found.front())) found.erase(found.begin());
  return found;
}

bool Sheet::holds_numbers(std::size_t column) const {
  const auto numbers =
      std::ranges::count_if(rows_, [&](const Row& row) { return is_number(row.cell(column)); });
  const auto filled =
      std::ranges::count_if(rows_, [&](const Row& row) { return !row.cell(column).empty(); });
  return numbers > 0 && 2 * numbers >= filled;
}

std::size_t Sheet::distinct_values(std::size_t column) const {
  std::set<std::string_view> values;
  for (const Row& row : rows_) values.insert(row.cell(column));
  return values.size();
}

bool Sheet::fills(const Row& row, const Columns& columns, std::size_t width) const {
  return (separator_ != kBlanks || row.cells.size() == width) &&
         std::ranges::none_of(columns, [&](std::size_t at) { return row.cell(at).empty(); });
}

void Sheet::drop_titles(std::size_t count) {
  if (count == 0) return;
  note(count == 1 ? fmt::format("line {} was taken as a title", rows_[0].line)
                  : fmt::format("lines {} to {} were taken as titles", rows_[0].line,
                                rows_[count - 1].line));
  rows_.erase(rows_.begin(), rows_.begin() + static_cast<std::ptrdiff_t>(count));
}

void Sheet::drop_odd_titles() {
  const std::size_t width = usual_width();
  std::size_t count = 0;
  while (count < rows_.size() && rows_[count].cells.size() != width) ++count;
  drop_titles(count);
}

void Sheet::take_header(std::size_t index) {
  drop_titles(index);
  header_ = rows_.front();
  std::erase_if(rows_, [&](const Row& row) { return row.cells == header_.cells; });
  // R writes no header above its row numbers.
  if (header_width() + 1 == usual_width() && numbers_rows(0)) {
    header_.cells.emplace(header_.cells.begin());
  }
}

bool Sheet::find_header(bool (*is_header)(const Row&)) {
  constexpr std::size_t kMostTitles = 10;
  const std::size_t width = usual_width();
  for (std::size_t at = 0; at < rows_.size() && at <= kMostTitles; ++at) {
    if (is_header(rows_[at]) && rows_[at].cells.size() + 1 >= width) {
      take_header(at);
      return true;
    }
  }
  if (is_header(top_comment_)) take_commented_header();
  return header_width() > 0;
}

void Sheet::take_commented_header() {
  Row row = top_comment_;
  if (separator_ == kBlanks && row.cell(0) == "#") row.cells.erase(row.cells.begin());
  if (row.cells.size() == usual_width()) header_ = std::move(row);
}

Columns Sheet::named(const Columns& columns, std::string_view keys) const {
  Columns found = columns;
  std::erase_if(found, [&](std::size_t column) { return !is_one_of(key(column), keys); });
  return found;
}

std::size_t Sheet::chosen_column(std::string_view choice) const {
  std::size_t width = header_width();
  for (const Row& row : rows_) width = std::max(width, row.cells.size());
  const auto number = parse_number(choice);
  const std::size_t place = number ? number->whole().value_or(0) : 0;
  if (place >= 1 && place <= width) return place - 1;
  for (std::size_t column = 0; column < header_width() && !number; ++column) {
    if (lowercase(header_.cells[column]) == lowercase(choice)) return column;
  }
  Columns all;
  for (std::size_t column = 0; column < width; ++column) {
    if (!number && !key(column).empty() && key(column) == header_key(choice)) return column;
    all.push_back(column);
  }
  throw error(0, fmt::format("there is no column {}", in_quotes(choice)),
              "give column= one of " + describe(all));
}

std::string Sheet::describe(const Columns& columns) const {
  std::vector<std::string> items;
  items.reserve(columns.size());
  for (const std::size_t column : columns) {
    const std::string_view name = header_.cell(column);
    items.push_back(name.empty() ? std::to_string(column + 1)
                                 : fmt::format("{} ({})", column + 1, in_quotes(name)));
  }
  return comma_list(items);
}

void Sheet::note(std::string_view text) const {
  remarks_.notes.push_back(fmt::format("{}: {}", file_.string(), text));
}

void Sheet::warn(std::string_view text) const {
  remarks_.warnings.push_back(fmt::format("{}: {}", file_.string(), text));
}

void Sheet::skip(const Row& row, std::string_view why) {
  constexpr std::size_t kShown = 3;
  if (++skipped_ > kShown) return;
  first_skips_ += fmt::format("\nline {}, {}: {}", row.line, in_quotes(row.joined()), why);
}

void Sheet::finish(std::size_t items, std::string_view noun) const {
  const std::string remedy =
      skipped_ == 0 ? std::string(layout_) : fmt::format("{}\n{}", first_skips_.substr(1), layout_);
  if (items == 0) throw error(0, fmt::format("no {} could be read", noun), remedy);
  if (skipped_ == 0) return;
  const std::string share = fmt::format("{} of {}", skipped_, counted(rows_.size(), "line"));
  if (2 * skipped_ > rows_.size()) throw error(0, share + " could not be read", remedy);
  remarks_.skipped_lines += skipped_;
  warn(input_error("skipped " + share, first_skips_.substr(1)).what());
}

InputError Sheet::error(std::size_t line, std::string_view cause, std::string_view remedy) const {
  if (remedy.empty()) remedy = layout_;
  return line == 0 ? input_error(file_, cause, remedy) : input_error(file_, line, cause, remedy);
}

std::vector<fs::path> files_in(const fs::path& folder) {
  std::vector<fs::path> files;
  std::error_code failure;
  fs::recursive_directory_iterator entry(folder, fs::directory_options::follow_directory_symlink,
                                         failure);
  for (; !failure && entry != fs::end(entry); entry.increment(failure)) {
    std::error_code broken;  // Such a link is listed, so that reading it says what is wrong.
    if (is_hidden(entry->path())) {
      entry.disable_recursion_pending();
    } else if (!entry->is_directory(broken) && is_data_file(entry->path())) {
      files.push_back(entry->path());
    }
  }
  if (failure) {
    throw input_error(folder, "cannot read the folder: " + failure.message(), "check the path");
  }
  if (files.empty()) {
    throw input_error(folder, "the folder holds no dataset", "check the path, and unpack archives");
  }
  std::ranges::sort(files);
  return files;
}

std::string stem_of(const fs::path& path) {
  std::error_code ignored;
  if (fs::is_directory(path, ignored)) {
    const fs::path whole = (fs::absolute(path, ignored) / "").lexically_normal();
    return printable(whole.parent_path().filename().string());
  }
  const bool compressed = is_one_of(path.extension().string(), kCompressed);
  return printable((compressed ? path.stem() : path).stem().string());
}

}  // namespace rsa::datasets
