// Given matrices in text: which word each row and column of a grid belongs to.

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <unordered_map>

#include "base/input_error.hpp"
#include "base/wording.hpp"
#include "formats/models/given/arrays.hpp"
#include "formats/models/given/held_matrix.hpp"
#include "formats/models/given/text_grid.hpp"
#include "formats/models/limits.hpp"
#include "formats/models/readers/formats.hpp"
#include "formats/models/readers/vocabulary.hpp"
#include "formats/models/text/readers.hpp"
#include "io/delimited.hpp"
#include "io/numbers.hpp"
#include "io/reader.hpp"

namespace rsa::models {
namespace {

using WordPlaces = std::unordered_map<std::string_view, std::size_t>;

template <class List>
WordPlaces places_of_words(const List& words) {
  WordPlaces places;
  for (std::size_t i = 0; i < words.size(); ++i) places.emplace(words[i], i);
  return places;
}

// Whether one of the first lines lists most of the words, and not in their order.
bool has_reordering_header(ByteSource& source, const Words& words) {
  constexpr int kLines = 12;
  const WordPlaces places = places_of_words(words);
  Reader reader(source);
  Record record;
  for (int line = 0; line < kLines && !reader.at_end(); ++line) {
    const std::string_view text = reader.peek_until('\n', kMaxLineBytes);
    for (const char separator : kAllSeparators) {
      split_record(text, {separator, Quoting::doubled}, record);
      std::vector<std::string_view>& names = record.fields;
      while (!names.empty() && names.back().empty()) names.pop_back();
      if (names.size() < words.size()) continue;
      names.erase(names.begin(), names.end() - static_cast<std::ptrdiff_t>(words.size()));
      std::size_t known = 0;
      bool moved = false;
      for (std::size_t i = 0; i < names.size(); ++i) {
        known += places.count(names[i]);
        moved = moved || (places.contains(names[i]) && names[i] != words[i]);
      }
      // Rows of whole numbers may look like a header, so the first such line decides.
      if (2 * known >= names.size()) return moved && places_of_words(names).size() == names.size();
    }
    reader.try_skip(text.size() + 1);
  }
  return false;
}

bool is_numbering(const std::vector<std::string>& names) {
  return counts_up(std::vector<std::string_view>(names.begin(), names.end()));
}

// Makes a square of a grid, and finds its words.
class GridSquare {
 public:
  GridSquare(const TextGrid& grid, const Request& request, Index& index)
      : grid_(grid), request_(request), file_(request.place.source()->name()), index_(index) {}

  void index() {
    const bool has_list = has_vocabulary(request_);
    const bool named_rows = !grid_.labels.empty() &&
                            !(is_numbering(grid_.labels) && (has_list || !grid_.header.empty()));
    const bool named_columns = !grid_.header.empty() && !has_list;
    const std::size_t side = std::max(grid_.rows, grid_.columns);
    const bool near_square = side - std::min(grid_.rows, grid_.columns) <= 1;
    const bool is_triangle = near_square && (grid_.is_lower() || grid_.is_upper());
    if (near_square && named_rows &&
        (request_.model.vocab.empty() || grid_.rows == grid_.columns || is_triangle)) {
      refuse_vocabulary(request_);
      place_by_labels(is_triangle);
    } else if (near_square && named_columns) {
      place_in_order(grid_.header, is_triangle);
    } else if (is_triangle) {
      first_with_words(std::array<std::uint64_t, 2>{side, side + 1},
                       words_from({}, {}, request_, index_), index_);
      place_in_order(is_triangle);
    } else if ((named_rows || named_columns) && !has_list && !is_condensed_stack()) {
      throw not_square(file_, {grid_.rows, grid_.columns});
    } else {
      index_as_array();
    }
    if (has_list && !named_rows && near_square) check_header_against_list();
  }

 private:
  bool is_condensed_stack() const {
    return grid_.labels.size() < grid_.columns && may_be_given({grid_.columns});
  }

  void check_header_against_list() const {
    const std::vector<std::string>& header = grid_.header;
    if (header.size() != index_.words.size() || is_numbering(header)) return;
    const WordPlaces places = places_of_words(index_.words);
    for (std::size_t i = 0; i < header.size(); ++i) {
      if (!places.contains(header[i]) || header[i] == index_.words[i]) continue;
      throw input_error(file_,
                        fmt::format("its column {} is headed {}, but its vocabulary has {} there",
                                    i + 1, in_quotes(header[i]), in_quotes(index_.words[i])),
                        "remove the vocabulary, or put the words in a first column");
    }
  }

  void index_as_array() {
    const ArrayShape shape{grid_.rows, grid_.columns};
    const auto read = [&](const Slice& slice) {
      std::vector<double> numbers;
      slice.for_each_run(shape, [&](std::uint64_t start, std::uint64_t length) {
        std::ranges::copy(std::span(grid_.cells).subspan(start, length),
                          std::back_inserter(numbers));
      });
      return numbers;
    };
    index_given_array({file_, shape, words_from({}, {}, request_, index_), read}, request_, index_);
  }

  void place_by_labels(bool is_triangle) {
    std::vector<std::string> words = grid_.labels;
    const std::vector<std::string>& header = grid_.header;
    const WordPlaces places = places_of_words(grid_.labels);
    bool moved = false;
    for (std::size_t i = 0; i < header.size(); ++i) {
      moved = moved || (places.contains(header[i]) && (i >= words.size() || header[i] != words[i]));
    }
    if (!moved) {
      // An upper triangle's last word may have a column but no row.
      if (is_triangle && header.size() == words.size() + 1) words.push_back(header.back());
      return place_in_order(words, is_triangle);
    }
    if (header.size() < grid_.columns) throw not_square(file_, {grid_.rows, grid_.columns});
    std::vector<std::size_t> columns;
    std::vector<bool> taken(words.size() + 1);
    for (const std::string& name : header) {
      const auto found = places.find(name);
      const std::size_t place = found != places.end() ? found->second : grid_.labels.size();
      if (taken[place] || (found == places.end() && !is_triangle))
        throw unmatched(name, found != places.end());
      if (found == places.end()) words.push_back(name);
      taken[place] = true;
      columns.push_back(place);
    }
    if (words.size() > header.size() && !is_triangle)
      throw not_square(file_, {grid_.rows, grid_.columns});
    if (!is_triangle) index_.notes.emplace_back("its columns were put in the order of its rows");
    set_words(words);
    fill(0, columns);
  }

  InputError unmatched(const std::string& name, bool repeats) const {
    return input_error(
        file_,
        fmt::format("its columns are in another order than its rows, and {} {}", in_quotes(name),
                    repeats ? "heads two of them" : "has no row"),
        "name each word once in the header and once in the first column, spelled alike\n"
        "remove a column that is no word's");
  }

  void set_words(const std::vector<std::string>& words) {
    for (const std::string& word : words) index_.words.push_back(word);
  }

  void place_in_order(const std::vector<std::string>& words, bool is_triangle) {
    set_words(words);
    place_in_order(is_triangle);
  }

  // A triangle without its diagonal may lack the row and the column that would be empty.
  void place_in_order(bool is_triangle) {
    const std::size_t size = index_.words.size();
    const auto fits = [&](std::size_t length, bool may_lack) {
      return length == size || (may_lack && length + 1 == size);
    };
    const bool is_named = grid_.header.size() == size;
    if (!fits(grid_.rows, is_triangle) || !fits(grid_.columns, is_triangle || is_named)) {
      throw not_square(file_, {grid_.rows, grid_.columns});
    }
    const bool is_lower =
        grid_.is_lower() && (grid_.labels.size() != grid_.rows || grid_.rows == size);
    std::vector<std::size_t> columns(grid_.columns);
    std::iota(columns.begin(), columns.end(), is_triangle && !is_lower ? size - grid_.columns : 0);
    fill(is_lower ? size - grid_.rows : 0, columns);
  }

  void fill(std::size_t first_row, const std::vector<std::size_t>& columns) {
    const std::size_t size = index_.words.size();
    require_room(file_, std::pow(static_cast<double>(size), 2));
    std::vector<double> square(size * size, kUnrated);
    for (std::size_t row = 0; row < grid_.rows; ++row) {
      for (std::size_t column = 0; column < grid_.columns; ++column) {
        square[(first_row + row) * size + columns[column]] = grid_(row, column);
      }
    }
    index_held_matrix(std::move(square), index_);
  }

  const TextGrid& grid_;
  const Request& request_;
  const std::filesystem::path& file_;
  Index& index_;
};

Index read_grids(const Request& request) {
  const std::filesystem::path& file = request.place.source()->name();
  Index index;
  index.format = "text matrix";
  const std::vector<TextGrid> grids = read_text_grids(file, index.notes);
  ModelSource one = request.model;
  std::size_t block = 0;
  if (grids.size() > 1) {
    // A line that was taken for a header must not split a matrix unnoticed.
    for (const TextGrid& grid : grids) {
      if (grid.rows == grids[0].rows && grid.columns == grids[0].columns) continue;
      throw input_error(file, grid.line,
                        fmt::format("a block of {} x {} starts here, after one of {} x {}",
                                    grid.rows, grid.columns, grids[0].rows, grids[0].columns),
                        "check the line above for text; the matrices of a stack have one size");
    }
    block = asked_layer(file, request, grids.size());
    one.layer.reset();
  }
  const TextGrid& grid = grids[block];
  if (!grid.skipped_lines.empty()) {
    const std::size_t others = grid.skipped_lines.size() - 1;
    index.notes.push_back(fmt::format("skipped the text of line {}{}", grid.skipped_lines[0],
                                      others > 0 ? " and of " + counted(others, "other") : ""));
  }
  const Request of_block{one, request.options, request.place};
  GridSquare(grid, of_block, index).index();
  return index;
}

}  // namespace

// The reader of vectors takes a full square of any size, as it holds none of it in memory.
Index read_given_text(const SourcePtr& source, const Request& request) {
  const bool has_columns = !request.model.columns.empty();
  const bool is_only_for_vectors = has_columns || !source->member().empty();
  try {
    Index index = read_dense_rows(source, TextHead(*source), request);
    const bool is_square = index.words.size() == index.vectors->shape().dim;
    if (is_square ? !has_reordering_header(*source, index.words) : is_only_for_vectors)
      return index;
    if (is_only_for_vectors) {
      throw InputError(source->name().string() +
                       ": its columns are in another order than its rows");
    }
  } catch (const InputError& error) {
    if (is_only_for_vectors) {
      throw InputError(fmt::format(
          "{}\n  unless it is one full square with its columns in the order of its rows, {}",
          error.what(),
          has_columns ? "save it without the other columns and remove columns="
                      : "unpack it first"));
    }
  }
  return read_grids(request);
}

}  // namespace rsa::models
