#pragma once

#include <filesystem>
#include <optional>
#include <string_view>

#include "formats/datasets/dataset.hpp"
#include "formats/datasets/sheet.hpp"

// One reader for each kind of item. All throw InputError.

namespace rsa::datasets {

inline constexpr std::string_view kAnalogyLayout =
    "an analogy dataset has four words on each line, in sections that start with ': name',\n"
    "or is a folder of files with lines of word<TAB>answer/answer,\n"
    "or is laid out as SAT or SemEval-2012 is";

RatedPairs read_rated_pairs(const Source& source, Remarks& remarks);
ChoiceQuestions read_choice_questions(const Source& source, Remarks& remarks);
ClassedWords read_classed_words(const Source& source, Remarks& remarks);
Analogies read_analogies(const Source& source, Remarks& remarks);

// Empty if the dataset is of another kind. `glimpse` is its file, and the last takes a folder.
std::optional<PairQuestions> read_pair_questions(const Source& source, const Sheet& glimpse,
                                                 Remarks& remarks);
std::optional<RatedRelations> read_rated_relation(const Source& source, const Sheet& glimpse,
                                                  Remarks& remarks);
std::optional<RatedRelations> read_rated_relations(const Source& source, Remarks& remarks);

/// Of "word:word".
std::optional<WordPair> split_pair(std::string_view text);

struct QuestionFiles {
  std::filesystem::path questions;
  std::optional<std::filesystem::path> answers;
};

/// Finds both files of a dataset that comes as two with these extensions, from either of them or
/// from their folder. For any other, `questions` is the source's path.
QuestionFiles find_question_files(const Source& source, std::string_view questions_extension,
                                  std::string_view answers_extension);

/// The place of `name` in `names`, to which it is added if it is new.
std::size_t index_of(std::vector<std::string>& names, std::string_view name);

}  // namespace rsa::datasets
