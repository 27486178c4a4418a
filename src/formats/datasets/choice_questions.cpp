#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <system_error>
#include <utility>

#include "base/input_error.hpp"
#include "formats/datasets/readers.hpp"

namespace rsa::datasets {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kChoiceLayout =
    "a synonymy dataset has lines of prompt | right | wrong | wrong,\n"
    "or numbered prompts with lettered alternatives and a file of answers";
constexpr std::string_view kPromptKeys = "prompt question word target stem query probe";
constexpr std::string_view kRightKeys =
    "right correct answer correctanswer key gold solution synonym";

// "12." or "(b)" less the punctuation, in lower case; empty unless it is a number or one letter.
std::string label_of(std::string_view cell) {
  const std::size_t start = cell.starts_with('(') ? 1 : 0;
  const std::string_view bare = cell.substr(start, cell.find_last_not_of(".):") + 1 - start);
  std::string label = header_key(bare);
  if (label.size() != bare.size()) return {};
  return label.size() == 1 || label.find_first_not_of("0123456789") == std::string::npos ? label
                                                                                         : "";
}

bool is_letter(std::string_view label) { return label.size() == 1 && label.front() >= 'a'; }
bool is_numeral(std::string_view label) { return !label.empty() && label.front() <= '9'; }

bool has_blocks(const Sheet& sheet) {
  const auto count = [&](auto is_label) {
    return static_cast<std::size_t>(std::ranges::count_if(
        sheet.rows(), [&](const Row& row) { return is_label(label_of(row.cell(0))); }));
  };
  return count(is_numeral) > 0 && 2 * count(is_letter) > sheet.rows().size();
}

// The right letter by the question's number: a line's first cell and its last.
std::map<std::string, std::string> read_key(const fs::path& file, Remarks& remarks) {
  Sheet sheet(file,
              "a file of answers has lines that start with a question's number and end with "
              "the right letter",
              remarks);
  std::map<std::string, std::string> letters;
  for (const Row& row : sheet.rows()) {
    const std::string number = label_of(row.cell(0));
    const std::string letter = label_of(row.cells.back());
    if (!is_numeral(number) || !is_letter(letter)) {
      sheet.skip(row, "it is not a number and a letter");
    } else if (!letters.emplace(number, letter).second) {
      throw sheet.error(row.line, fmt::format("question {} is answered twice", number),
                        "remove one of the answers");
    }
  }
  sheet.finish(letters.size(), "answer");
  return letters;
}

struct Block {
  const Row* prompt = nullptr;
  std::vector<std::string> letters;
  std::vector<std::string> alternatives;
};

std::vector<Block> find_blocks(Sheet& sheet) {
  std::vector<Block> blocks;
  std::map<std::string, std::size_t> line_by_number;
  for (const Row& row : sheet.rows()) {
    const std::string label = label_of(row.cell(0));
    if (is_numeral(label)) {
      if (!line_by_number.emplace(label, row.line).second) {
        throw sheet.error(
            row.line,
            fmt::format("there is a question {} on line {} already", label, line_by_number[label]),
            "number them apart");
      }
      blocks.push_back({&row, {}, {}});
    } else if (!is_letter(label) || blocks.empty() || row.cells.size() < 2) {
      sheet.skip(row, "it is neither a numbered prompt nor a lettered alternative");
    } else if (std::ranges::count(blocks.back().letters, label) > 0) {
      throw sheet.error(row.line, fmt::format("the question has two alternatives '{}'", label),
                        "check that no numbered prompt is missing above this line");
    } else {
      blocks.back().letters.push_back(label);
      blocks.back().alternatives.push_back(row.joined(1));
    }
  }
  return blocks;
}

ChoiceQuestions read_blocks(Sheet& sheet, std::map<std::string, std::string> key) {
  ChoiceQuestions read;
  for (Block& block : find_blocks(sheet)) {
    const Row& row = *block.prompt;
    const auto right = std::ranges::find(block.letters, key[label_of(row.cell(0))]);
    if (row.cells.size() < 2 || block.letters.size() < 2) {
      sheet.skip(row, "the question lacks its prompt or its alternatives");
    } else if (right == block.letters.end()) {
      sheet.skip(row, "the file of answers names none of its alternatives");
    } else {
      read.questions.push_back({row.joined(1), std::move(block.alternatives),
                                static_cast<std::size_t>(right - block.letters.begin())});
    }
  }
  return read;
}

bool is_choice_header(const Row& row) {
  const auto count = [&](auto is_name) {
    return std::ranges::count_if(row.cells,
                                 [&](const auto& cell) { return is_name(header_key(cell)); });
  };
  const auto names_alternative = [](std::string key) {
    key.erase(key.find_last_not_of("0123456789") + 1);
    return is_one_of(key, kRightKeys) ||
           is_one_of(key,
                     "wrong option choice alternative distractor foil a b c d optiona optionb");
  };
  return row.has_key(kPromptKeys) && count(names_alternative) >= 2;
}

// One question on each line. The right alternative is the first, unless a column says otherwise.
class LineReader {
 public:
  LineReader(Sheet& sheet, std::string_view choice) : sheet_(sheet) {
    if (!sheet_.find_header(is_choice_header)) sheet_.drop_odd_titles();
    options_ = sheet_.columns();
    if (options_.size() < 3) sheet_.finish(0, "question");
    const Columns prompts = sheet_.named(options_, kPromptKeys);
    prompt_ = prompts.empty() ? options_.front() : prompts.front();
    std::erase(options_, prompt_);
    find_right(choice);
    if (options_.size() < 2) sheet_.finish(0, "question");
    is_lettered_ =
        std::ranges::all_of(options_,
                            [&](std::size_t column) { return is_letter(sheet_.key(column)); }) &&
        !sheet_.named(options_, "a").empty();
    for (const std::size_t column : options_) {
      if (!sheet_.holds_numbers(column)) continue;
      throw sheet_.error(
          0, fmt::format("column {} holds numbers, not words", sheet_.describe({column})));
    }
  }

  ChoiceQuestions read() {
    const std::size_t width = sheet_.usual_width();
    ChoiceQuestions read;
    for (const Row& row : sheet_.rows()) {
      ChoiceQuestion question{std::string(row.cell(prompt_)), {}, 0};
      for (const std::size_t column : options_)
        question.alternatives.emplace_back(row.cell(column));
      const std::optional<std::size_t> right = has_key_ ? keyed(row) : place_of(right_);
      if (question.prompt.empty() || !sheet_.fills(row, options_, width) ||
          row.cells.size() > std::max(width, sheet_.header_width())) {
        sheet_.skip(row, fmt::format("it is not a prompt and {} alternatives", options_.size()));
      } else if (!right) {
        sheet_.skip(row, "its answer is none of its alternatives");
      } else {
        question.right = *right;
        read.questions.push_back(std::move(question));
      }
    }
    return read;
  }

 private:
  std::size_t place_of(std::size_t column) const {
    return static_cast<std::size_t>(std::ranges::find(options_, column) - options_.begin());
  }

  // A key repeats the right alternative, or gives its letter or its number.
  bool is_key(std::size_t column) const {
    const auto keys = std::ranges::count_if(sheet_.rows(), [&](const Row& row) {
      return !label_of(row.cell(column)).empty() ||
             std::ranges::any_of(options_, [&](std::size_t other) {
               return other != column && row.cell(other) == row.cell(column);
             });
    });
    return 2 * static_cast<std::size_t>(keys) > sheet_.rows().size();
  }

  void find_right(std::string_view choice) {
    const Columns named = sheet_.named(options_, kRightKeys);
    if (!choice.empty()) {
      right_ = sheet_.chosen_column(choice);
      if (place_of(right_) == options_.size()) {
        throw sheet_.error(0, fmt::format("column {} holds no answers", sheet_.describe({right_})),
                           "give column= one of " + sheet_.describe(options_));
      }
    } else if (named.size() == 1) {
      right_ = named.front();
    } else {
      right_ = is_key(options_.back()) ? options_.back() : options_.front();
    }
    has_key_ = is_key(right_);
    if (has_key_) std::erase(options_, right_);
    if (has_key_ && options_.size() >= 2 && sheet_.holds_numbers(right_)) find_first_number();
    if (has_key_ || place_of(right_) != 0) {
      sheet_.note(fmt::format("the right answers are in column {}", sheet_.describe({right_})));
    }
  }

  void find_first_number() {
    const auto occurs = [&](std::size_t number) {
      return std::ranges::any_of(sheet_.rows(), [&](const Row& row) {
        return row.cell(right_) == std::to_string(number);
      });
    };
    if (occurs(0) == occurs(options_.size())) {
      throw sheet_.error(0,
                         fmt::format("cannot tell whether column {} counts from 0 or from 1",
                                     sheet_.describe({right_})),
                         "give the right answers as letters or as words");
    }
    first_number_ = occurs(0) ? 0 : 1;
  }

  std::optional<std::size_t> keyed(const Row& row) const {
    const std::string label = label_of(row.cell(right_));
    for (std::size_t at = 0; at < options_.size(); ++at) {
      if (row.cell(options_[at]) == row.cell(right_)) return at;
    }
    for (std::size_t at = 0; at < options_.size(); ++at) {
      // Columns that are headed by letters may stand in any order.
      const std::string letter =
          is_lettered_ ? sheet_.key(options_[at]) : std::string(1, static_cast<char>('a' + at));
      if (label == letter || label == std::to_string(first_number_ + at)) return at;
    }
    return {};
  }

  Sheet& sheet_;
  std::size_t prompt_ = 0;
  Columns options_;
  std::size_t right_ = 0;
  bool has_key_ = false;
  bool is_lettered_ = false;
  std::size_t first_number_ = 1;
};

}  // namespace

ChoiceQuestions read_choice_questions(const Source& source, Remarks& remarks) {
  const auto [file, answers] = find_question_files(source, ".qst", ".ans");
  std::error_code ignored;
  if (fs::is_directory(file, ignored)) {
    throw input_error(file, "this is a folder", "name the file of questions in it");
  }
  Sheet sheet(file, kChoiceLayout, remarks);
  if (has_blocks(sheet) != answers.has_value()) {
    if (answers)
      throw sheet.error(0, "only numbered and lettered questions take a file of answers");
    throw sheet.error(0, "there is no file of answers to these questions",
                      "add answers=FILE to its line in the task list");
  }
  ChoiceQuestions read = answers ? read_blocks(sheet, read_key(*answers, remarks))
                                 : LineReader(sheet, source.column).read();
  sheet.finish(read.questions.size(), "question");
  return read;
}

}  // namespace rsa::datasets
