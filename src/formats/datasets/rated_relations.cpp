#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <system_error>

#include "base/input_error.hpp"
#include "base/wording.hpp"
#include "formats/datasets/readers.hpp"
#include "io/numbers.hpp"

namespace rsa::datasets {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kRelationLayout =
    "a relation of SemEval-2012 has a line of prototypes, such as flower:tulip poem:sonnet,\n"
    "and then lines such as weapon:spear 58.0";
constexpr std::string_view kPrototypeLayout = "it should list prototypes such as flower:tulip";

// The index of the cell that is not the rating, if the row is a pair and a rating.
std::optional<std::size_t> pair_column(const Row& row) {
  if (row.cells.size() != 2) return {};
  const std::size_t column = is_number(row.cells[0]) ? 1 : 0;
  if (!split_pair(row.cells[column]) || !is_number(row.cells[1 - column])) return {};
  return column;
}

bool has_rated_pairs(const Sheet& sheet) {
  return sheet.has_many([](const Row& row) { return pair_column(row).has_value(); });
}

// Empty unless the text is nothing but pairs. They are punctuated in many ways.
std::vector<WordPair> pairs_in(const std::string& text) {
  std::string plain;
  for (const char c : text) {
    const char next = std::string_view(",;.\"").find(c) == std::string_view::npos ? c : ' ';
    if (next != ' ' || !plain.ends_with(':')) plain += next;
  }
  std::vector<WordPair> pairs;
  for (const std::string& word : Row{0, {plain}}.words()) {
    const auto pair = split_pair(word);
    if (!pair) return {};
    pairs.push_back(*pair);
  }
  return pairs;
}

// Without `prototypes`, they are on a line above the ratings.
void add_relation(const fs::path& file, const std::string& name, std::vector<WordPair> prototypes,
                  RatedRelations& read, Remarks& remarks) {
  Sheet sheet(file, kRelationLayout, remarks);
  const std::size_t before = read.pairs.size();
  std::vector<WordPair> own;
  for (const Row& row : sheet.rows()) {
    if (const auto column = pair_column(row)) {
      // No rating goes into the thousands.
      const double rating = parse_number(row.cells[1 - *column]).value_or(Number{}).as_decimal();
      read.pairs.push_back(
          {split_pair(row.cells[*column]).value_or(WordPair{}), rating, read.relations.size()});
      continue;
    }
    const bool is_above = read.pairs.size() == before;
    const std::string text = row.joined();
    if (is_above && own.empty() && !pairs_in(text).empty()) {
      own = pairs_in(text);
    } else if (is_above && text.find(':') == std::string::npos &&
               (own.empty() || !is_number(row.cells.back()))) {
      sheet.note(fmt::format("line {} was taken as a title", row.line));
    } else {
      sheet.skip(row, "it is not a pair and a rating");
    }
  }
  sheet.finish(read.pairs.size() - before, "rated pair");
  if (prototypes.empty()) prototypes = std::move(own);
  if (prototypes.empty()) {
    throw sheet.error(0, "the relation has no prototypes",
                      fmt::format("name a folder that has the task's Phase1Questions files, and "
                                  "the ratings or answers=THEIR_FOLDER\nor else: {}",
                                  kRelationLayout));
  }
  read.relations.push_back({name, std::move(prototypes)});
}

// The files that are called PREFIXRELATION.txt, by relation.
std::map<std::string, fs::path> files_by_relation(const std::vector<fs::path>& files,
                                                  std::string_view prefix) {
  std::map<std::string, fs::path> found;
  for (const fs::path& file : files) {
    const std::string stem = stem_of(file);
    if (!stem.starts_with(prefix)) continue;
    const auto [earlier, is_new] = found.emplace(stem.substr(prefix.size()), file);
    if (is_new) continue;
    throw input_error(file, "this relation is also in " + earlier->second.string(),
                      "name a folder with one of them, or that of the ratings with answers=");
  }
  return found;
}

// They are the first lines of just a pair, amid the questions that were put to the raters.
std::vector<WordPair> read_prototypes(const fs::path& file, Remarks& remarks) {
  const Sheet sheet(file, kPrototypeLayout, remarks);
  std::vector<WordPair> prototypes;
  for (const Row& row : sheet.rows()) {
    const std::vector<WordPair> pairs = pairs_in(row.joined());
    if (pairs.empty() && !prototypes.empty()) break;
    prototypes.insert(prototypes.end(), pairs.begin(), pairs.end());
  }
  if (prototypes.empty()) throw sheet.error(0, "no line is a pair");
  return prototypes;
}

// The organisers' packages: one of questions, and one of ratings.
std::optional<RatedRelations> read_packages(const Source& source,
                                            const std::vector<fs::path>& files, Remarks& remarks) {
  std::error_code ignored;
  std::vector<fs::path> answers = files;
  if (source.answers) {
    answers = fs::is_directory(*source.answers, ignored) ? files_in(*source.answers)
                                                         : std::vector{*source.answers};
  }
  auto questions = files_by_relation(files, "Phase1Questions-");
  auto ratings = files_by_relation(answers, "GoldRatings-");
  if (ratings.empty()) ratings = files_by_relation(answers, "Phase2AnswersScaled-");
  if (ratings.empty()) {
    if (questions.empty()) return {};
    throw input_error(source.answers.value_or(source.path),
                      "there are no GoldRatings files for the questions of SemEval-2012",
                      "give their folder with answers= in the task list");
  }
  RatedRelations read;
  const bool has_questions = !questions.empty();
  std::size_t unasked = 0;
  for (const auto& [name, file] : ratings) {
    const auto asked = questions.find(name);
    if (asked == questions.end() && source.answers && has_questions) {
      ++unasked;  // As when the folder is Testing.
      continue;
    }
    add_relation(file, name,
                 asked == questions.end() ? std::vector<WordPair>{}
                                          : read_prototypes(asked->second, remarks),
                 read, remarks);
    questions.erase(name);
  }
  if (read.relations.empty()) {
    throw input_error(source.path, "none of its relations has ratings", "check answers=");
  }
  if (unasked > 0) {
    remarks.notes.push_back(fmt::format("{}: it lacks {} of the ratings", source.path.string(),
                                        counted(unasked, "relation")));
  }
  if (!questions.empty()) {
    remarks.warnings.push_back(
        fmt::format("{}: left out {} without ratings, such as {}", source.path.string(),
                    counted(questions.size(), "relation"), in_quotes(questions.begin()->first)));
  }
  return read;
}

}  // namespace

std::optional<RatedRelations> read_rated_relation(const Source& source, const Sheet& glimpse,
                                                  Remarks& remarks) {
  if (!has_rated_pairs(glimpse)) return {};
  RatedRelations read;
  add_relation(source.path, "", {}, read, remarks);
  return read;
}

std::optional<RatedRelations> read_rated_relations(const Source& source, Remarks& remarks) {
  std::vector<fs::path> files = files_in(source.path);
  if (auto read = read_packages(source, files, remarks)) return read;

  // The Word Embeddings Benchmarks have a description and the platinum ratings beside each file.
  const std::vector<fs::path> all = files;
  std::erase_if(files, [&](const fs::path& file) {
    const std::string name = file.filename().string();
    return stem_of(file).ends_with("_meta") ||
           (name.starts_with("pl-") &&
            std::ranges::binary_search(all, file.parent_path() / name.substr(3)));
  });
  Remarks unheard;
  if (files.empty() || source.answers ||
      !has_rated_pairs(Sheet(files.front(), kAnalogyLayout, unheard)))
    return {};
  if (files.size() < all.size()) {
    remarks.notes.push_back(source.path.string() + ": the files *_meta and pl-* were left out");
  }
  RatedRelations read;
  for (const auto& [name, file] : files_by_relation(files, ""))
    add_relation(file, name, {}, read, remarks);
  return read;
}

}  // namespace rsa::datasets
