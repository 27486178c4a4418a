#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <span>

#include "base/input_error.hpp"
#include "formats/datasets/readers.hpp"
#include "io/json.hpp"
#include "io/text_file.hpp"

namespace rsa::datasets {
namespace {

constexpr std::string_view kPairBlockLayout =
    "SAT questions have a line for the stem's two words, one for each choice, and one for the "
    "right letter";
constexpr std::string_view kPairJsonLayout =
    R"(each line is like {"stem": ["a", "b"], "choice": [["c", "d"], ["e", "f"]], "answer": 0})";

using Rows = std::span<const Row>;

bool is_answer_row(const Row& row) {
  const std::string text = row.joined();
  return text.size() == 1 && header_key(text) >= "a";
}

bool has_pair_blocks(const Sheet& sheet) {
  constexpr std::size_t kLongestBlock = 20;
  const auto answers = static_cast<std::size_t>(std::ranges::count_if(sheet.rows(), is_answer_row));
  const auto pairs =
      static_cast<std::size_t>(std::ranges::count_if(sheet.rows(), [](const Row& row) {
        return row.words().size() == 2 || row.words().size() == 3;
      }));
  return answers * kLongestBlock >= sheet.rows().size() && 2 * pairs > sheet.rows().size() &&
         pairs >= 3 * answers;
}

// Four such cells are as likely an analogy of words like en:cat.
bool has_pair_cells(const Sheet& sheet) {
  return sheet.has_many([](const Row& row) {
    const auto pairs = std::ranges::count_if(
        row.cells, [](const auto& cell) { return split_pair(cell).has_value(); });
    return pairs >= 3 && pairs != 4;
  });
}

// As in "lull trust v:n".
bool is_tagged_pair(const Row& row) {
  const std::vector<std::string> words = row.words();
  return words.size() == 3 && !words[0].ends_with(':') && !words[1].ends_with(':') &&
         split_pair(words[2]);
}

// Turney's: a line on the question's source, the stem, the choices, and the right one's letter.
class BlockReader {
 public:
  explicit BlockReader(Sheet& sheet) : sheet_(sheet), is_tagged_(sheet.has_many(is_tagged_pair)) {
    std::map<std::size_t, std::size_t> blocks_by_size;
    std::size_t sources = 0;
    for (Rows rest = sheet.rows(); !rest.empty();) {
      const auto answer = std::ranges::find_if(rest, is_answer_row);
      if (answer == rest.end()) {
        unanswered_ = &rest.front();
        break;
      }
      const Rows block(rest.begin(), answer + 1);
      const bool repeats = !blocks_.empty() && block[0].cells == blocks_.back()[0].cells;
      sources += repeats || !is_pair(block[0]) ? 1 : 0;
      blocks_.push_back(block);
      if (++blocks_by_size[block.size()] >= blocks_by_size[usual_size_]) usual_size_ = block.size();
      rest = rest.subspan(block.size());
    }
    has_sources_ = 2 * sources >= blocks_.size();
  }

  PairQuestions read() {
    for (const Rows block : blocks_) add(block.back(), pair_rows(block));
    if (unanswered_ != nullptr) sheet_.skip(*unanswered_, "no letter follows");
    sheet_.finish(read_.questions.size(), "question");
    return std::move(read_);
  }

 private:
  // It fills up a question of fewer choices.
  static bool is_padding(const Row& row) { return row.joined().starts_with("no choice"); }

  bool is_pair(const Row& row) const {
    return is_tagged_ ? is_tagged_pair(row) : row.words().size() == 2;
  }

  Rows pair_rows(Rows block) const {
    Rows rows = block.first(block.size() - 1);
    // Titles may stand above the first source, and then it is longer than the others.
    if (block.data() == blocks_.front().data()) {
      while (rows.size() > (blocks_.size() > 1 ? usual_size_ - 1 : 1) && !is_pair(rows[0]) &&
             (!has_sources_ || !is_pair(rows[1]))) {
        rows = rows.subspan(1);
      }
    }
    // Only tags tell a pair from a source of two words.
    if (has_sources_ && !rows.empty() && !(is_tagged_ && is_pair(rows[0]))) rows = rows.subspan(1);
    while (!rows.empty() && is_padding(rows.back())) rows = rows.first(rows.size() - 1);
    return rows;
  }

  void add(const Row& answer, Rows rows) {
    const auto odd = std::ranges::find_if_not(rows, [&](const Row& row) { return is_pair(row); });
    const auto right = static_cast<std::size_t>(header_key(answer.joined()).front() - 'a');
    if (odd != rows.end())
      return sheet_.skip(*odd, "it is not a pair, so its question is left out");
    if (rows.size() < 3) return sheet_.skip(answer, "its question lacks the stem or the choices");
    if (rows.size() + 2 >= 2 * usual_size_)
      return sheet_.skip(answer, "a letter is missing above it");
    if (right + 1 >= rows.size()) return sheet_.skip(answer, "it names none of the choices");
    std::vector<WordPair> pairs;
    for (const Row& row : rows) pairs.push_back({row.words()[0], row.words()[1]});
    read_.questions.push_back({pairs.front(), {pairs.begin() + 1, pairs.end()}, right});
  }

  Sheet& sheet_;
  bool is_tagged_;
  bool has_sources_ = false;
  std::vector<Rows> blocks_;  // Each with its letter.
  const Row* unanswered_ = nullptr;
  std::size_t usual_size_ = 0;
  PairQuestions read_;
};

// Empty unless the line has a whole question.
std::optional<PairQuestion> question_in_json(std::string_view line,
                                             const std::filesystem::path& file) {
  PairQuestion question{{}, {}, SIZE_MAX};
  bool is_sound = true;
  const auto set = [&](WordPair& pair, const JsonStep& step, const JsonValue& value) {
    is_sound = is_sound && step.in_array && step.index < 2;
    (step.index == 0 ? pair.first : pair.second) = value.text.value_or("");
  };
  walk_json(line, file, [&](JsonPath path, const JsonValue& value) {
    if (path.size() == 1 && path[0].key == "answer") {
      question.right = value.whole_number.value_or(SIZE_MAX);
    } else if (path.size() == 2 && path[0].key == "stem") {
      set(question.stem, path[1], value);
    } else if (path.size() == 3 && path[0].key == "choice") {
      question.choices.resize(std::max(question.choices.size(), path[1].index + 1));
      set(question.choices[path[1].index], path[2], value);
    }
  });
  const auto is_whole = [](const WordPair& pair) {
    return !pair.first.empty() && !pair.second.empty();
  };
  if (!is_sound || question.choices.size() < 2 || question.right >= question.choices.size() ||
      !is_whole(question.stem) || !std::ranges::all_of(question.choices, is_whole)) {
    return {};
  }
  return question;
}

PairQuestions read_json_lines(const std::filesystem::path& path) {
  const TextFile file = read_text_file(path, {"dataset", kPairJsonLayout, 256 << 20, 1 << 20});
  PairQuestions read;
  std::string_view rest = file.text;
  for (std::size_t line = 1; !rest.empty(); ++line) {
    const std::string_view text = trimmed(take_line(rest));
    if (text.empty() || text.starts_with('#')) continue;
    std::optional<PairQuestion> question;
    try {
      question = question_in_json(text, path);
    } catch (const InputError&) {
      throw input_error(path, line, "this line is not JSON", kPairJsonLayout);
    }
    if (!question)
      throw input_error(path, line, "this line is not a whole question", kPairJsonLayout);
    read.questions.push_back(std::move(*question));
  }
  return read;
}

// They are laid out as those of synonymy are.
PairQuestions read_pair_cells(const Source& source, Remarks& remarks) {
  PairQuestions read;
  for (const auto& [prompt, alternatives, right] :
       read_choice_questions(source, remarks).questions) {
    const auto pair_in = [&](const std::string& cell) {
      if (const auto pair = split_pair(cell)) return *pair;
      throw input_error(source.path, fmt::format("{} is not a pair", in_quotes(cell)),
                        "write each as word:word");
    };
    read.questions.push_back({pair_in(prompt), {}, right});
    for (const std::string& cell : alternatives)
      read.questions.back().choices.push_back(pair_in(cell));
  }
  return read;
}

}  // namespace

std::optional<PairQuestions> read_pair_questions(const Source& source, const Sheet& glimpse,
                                                 Remarks& remarks) {
  if (glimpse.has_many([](const Row& row) { return row.cell(0).starts_with('{'); })) {
    return read_json_lines(source.path);
  }
  if (has_pair_cells(glimpse)) return read_pair_cells(source, remarks);
  if (!has_pair_blocks(glimpse)) return {};
  Sheet sheet(source.path, kPairBlockLayout, remarks);
  return BlockReader(sheet).read();
}

}  // namespace rsa::datasets
