#pragma once

#include <array>
#include <cstddef>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "rsa/observer.hpp"

// Benchmarks of word vectors. Items keep the file's order, repeats included, and words keep their
// case.

namespace rsa::datasets {

enum class Task { similarity, relatedness, synonymy, categorization, analogy };

/// In the order of Task.
constexpr std::array<std::string_view, 5> kTaskNames{"similarity", "relatedness", "synonymy",
                                                     "categorization", "analogy"};

constexpr std::string_view name_of(Task task) { return kTaskNames[static_cast<std::size_t>(task)]; }

struct RatedPair {
  std::string first;
  std::string second;
  double rating = 0;

  bool operator==(const RatedPair&) const = default;
};

/// The items of similarity and relatedness.
struct RatedPairs {
  std::vector<RatedPair> pairs;
};

struct ChoiceQuestion {
  std::string prompt;
  std::vector<std::string> alternatives;  ///< Two or more.
  /// Indexes `alternatives`. It is always 0 in some datasets, so a tie must not go to the first.
  std::size_t right = 0;

  bool operator==(const ChoiceQuestion&) const = default;
};

/// The items of synonymy.
struct ChoiceQuestions {
  std::vector<ChoiceQuestion> questions;
};

struct ClassedWord {
  std::string word;
  std::size_t category = 0;  ///< Indexes ClassedWords::categories.

  bool operator==(const ClassedWord&) const = default;
};

/// The items of categorization. A word may be listed in several categories.
struct ClassedWords {
  std::vector<std::string> categories;  ///< Two or more, none without a word.
  std::vector<ClassedWord> words;
};

/// a is to b as c is to any of `answers`.
struct Analogy {
  std::string a;
  std::string b;
  std::string c;
  std::vector<std::string> answers;  ///< One or more.
  std::size_t section = 0;           ///< Indexes Analogies::sections.

  bool operator==(const Analogy&) const = default;
};

/// The items of analogy.
struct Analogies {
  /// Distinct, and none without a question. A file without sections has one, named "".
  std::vector<std::string> sections;
  std::vector<Analogy> questions;
};

struct WordPair {
  std::string first;
  std::string second;
};

/// Which of the choices is related as the stem is?
struct PairQuestion {
  WordPair stem;
  std::vector<WordPair> choices;  ///< Two or more.
  std::size_t right = 0;
};

/// The items of analogy, as the SAT has them.
struct PairQuestions {
  std::vector<PairQuestion> questions;
};

struct Relation {
  std::string name;                  ///< Distinct. That of a single file is "".
  std::vector<WordPair> prototypes;  ///< One or more.
};

/// How well a pair shows its relation.
struct RelatedPair {
  WordPair words;
  double rating = 0;
  std::size_t relation = 0;  ///< Indexes RatedRelations::relations.
};

/// The items of analogy, as task 2 of SemEval-2012 has them.
struct RatedRelations {
  std::vector<Relation> relations;  ///< None without a pair.
  std::vector<RelatedPair> pairs;
};

using Items = std::variant<RatedPairs, ChoiceQuestions, ClassedWords, Analogies, PairQuestions,
                           RatedRelations>;

/// Of a section of analogies, or of a relation.
const std::string& section_name(const Items& items, std::size_t section);

/// Where a dataset is, and what cannot be told from its content.
struct Source {
  Task task = Task::similarity;
  std::string name;            ///< Valid UTF-8, and unique in a task list. By default, the stem.
  std::filesystem::path path;  ///< A file or a folder.
  /// The column of the ratings, or of the categories: a header's name or a number from 1.
  /// FIRST:LAST averages the ratings of those columns.
  std::string column;
  /// The right answers, if they are in a file of their own. By default it is looked for.
  std::optional<std::filesystem::path> answers;
  bool keep_tags = false;  ///< Leaves the -n of dog-n where every word has such a tag.
};

struct Dataset {
  Source source;
  Items items;  ///< Of the task's kind, and never empty.
  /// Lines that should have held an item and did not. Titles, headers and comments do not count.
  std::size_t skipped_lines = 0;
};

/// `observer` hears of skipped lines and of guesses. Throws InputError.
Dataset read_dataset(const Source& source, Observer* observer = nullptr);

}  // namespace rsa::datasets
