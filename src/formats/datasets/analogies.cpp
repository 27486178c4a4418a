#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <map>
#include <system_error>
#include <utility>

#include "base/input_error.hpp"
#include "base/utf8.hpp"
#include "base/wording.hpp"
#include "formats/datasets/readers.hpp"

namespace rsa::datasets {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kSectionKeys = "section type category relation tag class";
constexpr std::array<std::string_view, 4> kAnalogyWordKeys{
    "a word1 w1 worda", "b word2 w2 wordb", "c word3 w3 wordc",
    "d word4 w4 wordd target answer expected"};
// Every two pairs make two questions.
constexpr std::size_t kMostPairs = 1000;

bool starts_section(const Row& row) { return row.joined().starts_with(':'); }

bool is_analogy_header(const Row& row) {
  return std::ranges::all_of(kAnalogyWordKeys, [&](auto keys) { return row.has_key(keys); }) ||
         row.has_key("word3") ||
         (row.cells.size() == 2 && row.has_key("word word1") &&
          row.has_key("answer answers word2"));
}

// Between blanks, "a b c d" is as likely a question.
bool is_spelled_out_header(const Row& row) {
  return is_analogy_header(row) && row.joined() != "a b c d";
}

std::vector<std::string> split_answers(std::string_view cell) {
  std::vector<std::string> answers;
  for (std::size_t start = 0; start < cell.size();) {
    const std::size_t end = std::min(cell.find_first_of("/,", start), cell.size());
    const std::string_view answer = trimmed(cell.substr(start, end - start));
    if (!answer.empty()) answers.emplace_back(answer);
    start = end + 1;
  }
  return answers;
}

// Adds one file's questions to a dataset.
class AnalogyReader {
 public:
  AnalogyReader(const fs::path& file, std::string section, Analogies& read, Remarks& remarks)
      : sheet_(file, kAnalogyLayout, remarks), remarks_(remarks), read_(read) {
    for (const Row& row : sheet_.extract(starts_section)) {
      sections_[row.line] = printable(trimmed(row.joined().substr(1)));
    }
    const bool has_header = sheet_.find_header(sheet_.separator() == kBlanks ? is_spelled_out_header
                                                                             : is_analogy_header);
    if (!has_header) drop_titles();
    if (!sections_.empty() && !sheet_.rows().empty() &&
        sheet_.rows().front().line < sections_.begin()->first) {
      section = stem_of(file);
      sheet_.note(fmt::format("the lines above the first section were taken as a section {}",
                              in_quotes(section)));
    }
    sections_[0] = std::move(section);
    columns_ = sheet_.columns();
    width_ = sheet_.usual_width();
  }

  void read(std::string_view section_column, const std::optional<fs::path>& answers) {
    const std::size_t before = read_.questions.size();
    if (answers) {
      read_with_answers(*answers);
    } else if (columns_.size() == 2) {
      refuse_numbers(columns_);
      read_pairs();
    } else if (columns_.size() == 3) {
      refuse_numbers(columns_);
      throw sheet_.error(0, "the lines have three words, and there is no file of answers",
                         "add answers=FILE to its line in the task list");
    } else if (columns_.size() >= 4) {
      read_questions(section_column);
    }
    sheet_.finish(read_.questions.size() - before, "analogy");
  }

 private:
  // Below the first section's start, an odd line is a faulty question.
  void drop_titles() {
    const std::vector<Row>& rows = sheet_.rows();
    if (sections_.empty() || (!rows.empty() && rows.front().line < sections_.begin()->first)) {
      sheet_.drop_odd_titles();
    }
  }

  const std::string& section_of(const Row& row) const {
    return std::prev(sections_.upper_bound(row.line))->second;
  }

  void add(Analogy question, std::string_view section) {
    question.section = index_of(read_.sections, section);
    read_.questions.push_back(std::move(question));
  }

  // Skips the row if it does not.
  bool has_words(const Row& row, const Columns& columns) {
    if (sheet_.fills(row, columns, width_) &&
        row.cells.size() <= std::max(width_, sheet_.header_width())) {
      return true;
    }
    sheet_.skip(row, fmt::format("it does not have {}", counted(columns.size(), "word")));
    return false;
  }

  // Ratings show that this is another task's dataset. Analogies among numerals are let through.
  void refuse_numbers(const Columns& columns) const {
    Columns numbers = columns;
    std::erase_if(numbers, [&](std::size_t column) { return !sheet_.holds_numbers(column); });
    if (numbers.empty() || numbers.size() == columns.size()) return;
    throw sheet_.error(
        0, fmt::format("column {} holds numbers, not words", sheet_.describe({numbers.front()})));
  }

  std::optional<std::size_t> find_section_column(std::string_view choice) const {
    if (!choice.empty()) return sheet_.chosen_column(choice);

    const Columns named = sheet_.named(columns_, kSectionKeys);
    if (named.size() == 1) return named.front();
    if (columns_.size() == 4 || sheet_.header_width() > 0) return {};
    refuse_numbers(columns_);
    // Tags such as JJ_JJR are in capitals, and any section's name recurs more than the words do.
    Columns found = columns_;
    std::erase_if(found, [&](std::size_t column) {
      return std::ranges::any_of(sheet_.rows(), [&](const Row& row) {
        return row.cells.size() == width_ &&
               row.cell(column).find_first_not_of("ABCDEFGHIJKLMNOPQRSTUVWXYZ_") !=
                   std::string::npos;
      });
    });
    if (found.size() == 1) return found.front();
    found = columns_;
    std::ranges::sort(found, {}, [&](std::size_t at) { return sheet_.distinct_values(at); });
    if (2 * sheet_.distinct_values(found[0]) <= sheet_.distinct_values(found[1])) return found[0];
    return {};
  }

  Columns find_words(std::optional<std::size_t> section) const {
    Columns words;
    for (const std::string_view keys : kAnalogyWordKeys) {
      const Columns named = sheet_.named(columns_, keys);
      if (named.size() == 1) words.push_back(named.front());
    }
    if (words.size() == 4) return words;
    words = columns_;
    std::erase(words, section);
    if (words.size() == 4) return words;
    throw sheet_.error(
        0,
        fmt::format("cannot tell which of the columns {} are the words", sheet_.describe(columns_)),
        fmt::format("name the sections' column with column=NUMBER in the task list\n{}",
                    kAnalogyLayout));
  }

  void read_questions(std::string_view choice) {
    const std::optional<std::size_t> section = find_section_column(choice);
    const Columns words = find_words(section);
    refuse_numbers(words);
    if (section) {
      sheet_.note(fmt::format("the sections are in column {}", sheet_.describe({*section})));
    }
    for (const Row& row : sheet_.rows()) {
      if (!has_words(row, words)) continue;
      add({row.cells[words[0]], row.cells[words[1]], row.cells[words[2]], {row.cells[words[3]]}},
          section ? printable(row.cell(*section)) : section_of(row));
    }
  }

  void read_with_answers(const fs::path& file) {
    Sheet key(file, "a file of answers has a line for each question: a word, or a tag and a word",
              remarks_);
    if (columns_.size() != 3) {
      throw sheet_.error(0, "questions with a file of answers must have three words on each line",
                         "remove answers= from its line in the task list");
    }
    const Columns columns = key.columns();
    if (columns.empty() || columns.size() > 2) key.finish(0, "answer");
    if (key.rows().size() != sheet_.rows().size()) {
      throw key.error(0, fmt::format("{} for {}", counted(key.rows().size(), "answer"),
                                     counted(sheet_.rows().size(), "question")));
    }
    const std::size_t width = key.usual_width();
    for (std::size_t at = 0; at < key.rows().size(); ++at) {
      const Row& row = sheet_.rows()[at];
      const Row& answer = key.rows()[at];
      if (!key.fills(answer, columns, width)) {
        sheet_.skip(row, fmt::format("its answer, on line {}, cannot be read", answer.line));
      } else if (has_words(row, columns_)) {
        add({row.cells[columns_[0]],
             row.cells[columns_[1]],
             row.cells[columns_[2]],
             {answer.cells[columns.back()]}},
            columns.size() == 2 ? printable(answer.cell(columns.front())) : section_of(row));
      }
    }
  }

  // Each pair of a section serves as the example for each other one, with its first answer.
  void read_pairs() {
    using Pair = std::pair<std::string, std::vector<std::string>>;
    std::vector<std::string> names;
    std::vector<std::vector<Pair>> sections;
    for (const Row& row : sheet_.rows()) {
      if (!has_words(row, columns_)) continue;
      Pair pair{row.cells[columns_[0]], split_answers(row.cell(columns_[1]))};
      if (pair.second.empty()) {
        sheet_.skip(row, "it has no answer");
        continue;
      }
      const std::size_t section = index_of(names, section_of(row));
      sections.resize(names.size());
      sections[section].push_back(std::move(pair));
      if (sections[section].size() > kMostPairs) {
        throw sheet_.error(row.line, fmt::format("more than {} pairs in one section", kMostPairs),
                           "every two pairs make a question, so split it with lines of ': name'");
      }
    }
    for (std::size_t section = 0; section < sections.size(); ++section) {
      for (const Pair& example : sections[section]) {
        for (const Pair& asked : sections[section]) {
          if (&example == &asked) continue;
          add({example.first, example.second.front(), asked.first, asked.second}, names[section]);
        }
      }
    }
  }

  Sheet sheet_;
  Remarks& remarks_;
  Analogies& read_;
  std::map<std::size_t, std::string> sections_;  // By their first line.
  Columns columns_;
  std::size_t width_ = 0;
};

}  // namespace

Analogies read_analogies(const Source& source, Remarks& remarks) {
  const auto [path, answers] = find_question_files(source, ".questions", ".answers");
  Analogies read;
  std::error_code ignored;
  if (!fs::is_directory(path, ignored)) {
    AnalogyReader(path, "", read, remarks).read(source.column, answers);
    return read;
  }
  if (answers)
    throw input_error(path, "this is a folder", "with answers=, name the questions' file");
  const std::vector<fs::path> files = files_in(path);
  std::map<std::string, std::size_t> files_by_stem;
  for (const fs::path& file : files) ++files_by_stem[stem_of(file)];
  for (const fs::path& file : files) {
    std::string section = stem_of(file);
    if (files_by_stem[section] > 1) section = printable(file.lexically_relative(path).string());
    AnalogyReader(file, section, read, remarks).read(source.column, {});
  }
  return read;
}

}  // namespace rsa::datasets
