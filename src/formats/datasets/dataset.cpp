#include "formats/datasets/dataset.hpp"

#include <algorithm>
#include <system_error>

#include "base/utf8.hpp"
#include "formats/datasets/readers.hpp"

namespace rsa::datasets {
namespace {

namespace fs = std::filesystem;

// What kind of analogies they are shows only in the content, and a pipe cannot be read twice.
Items read_any_analogies(const Source& source, Remarks& remarks) {
  std::error_code ignored;
  if (fs::is_directory(source.path, ignored)) {
    if (auto relations = read_rated_relations(source, remarks)) return std::move(*relations);
  } else if (fs::is_regular_file(source.path, ignored) && !source.answers) {
    Remarks unheard;
    const Sheet glimpse(source.path, kAnalogyLayout, unheard);
    if (auto questions = read_pair_questions(source, glimpse, remarks))
      return std::move(*questions);
    if (auto relation = read_rated_relation(source, glimpse, remarks)) return std::move(*relation);
  }
  return read_analogies(source, remarks);
}

Items read_items(const Source& source, Remarks& remarks) {
  if (source.task == Task::analogy) return read_any_analogies(source, remarks);
  if (source.task == Task::synonymy) return read_choice_questions(source, remarks);
  if (source.task == Task::categorization) return read_classed_words(source, remarks);
  return read_rated_pairs(source, remarks);
}

std::vector<std::string*> words_of(Items& items) {
  std::vector<std::string*> words;
  const auto add = [&](WordPair& pair) { words.insert(words.end(), {&pair.first, &pair.second}); };
  if (auto* rated = std::get_if<RatedPairs>(&items)) {
    for (RatedPair& pair : rated->pairs) words.insert(words.end(), {&pair.first, &pair.second});
  } else if (auto* classed = std::get_if<ClassedWords>(&items)) {
    for (ClassedWord& item : classed->words) words.push_back(&item.word);
  } else if (auto* choices = std::get_if<ChoiceQuestions>(&items)) {
    for (ChoiceQuestion& question : choices->questions) {
      words.push_back(&question.prompt);
      for (std::string& word : question.alternatives) words.push_back(&word);
    }
  } else if (auto* analogies = std::get_if<Analogies>(&items)) {
    for (Analogy& question : analogies->questions) {
      words.insert(words.end(), {&question.a, &question.b, &question.c});
      for (std::string& word : question.answers) words.push_back(&word);
    }
  } else if (auto* asked = std::get_if<PairQuestions>(&items)) {
    for (PairQuestion& question : asked->questions) {
      add(question.stem);
      std::ranges::for_each(question.choices, add);
    }
  } else if (auto* related = std::get_if<RatedRelations>(&items)) {
    for (Relation& relation : related->relations) std::ranges::for_each(relation.prototypes, add);
    for (RelatedPair& pair : related->pairs) add(pair.words);
  }
  return words;
}

bool has_tag(const std::string* word) {
  return word->size() > 2 && is_one_of(word->substr(word->size() - 2), "-n -v -j -a -r");
}

// Says whether every word had one.
bool remove_tags(Items& items) {
  const std::vector<std::string*> words = words_of(items);
  if (!std::ranges::all_of(words, has_tag)) return false;
  for (std::string* word : words) word->resize(word->size() - 2);
  return true;
}

}  // namespace

QuestionFiles find_question_files(const Source& source, std::string_view questions_extension,
                                  std::string_view answers_extension) {
  const auto has = [](const fs::path& path, std::string_view extension) {
    return lowercase(path.extension().string()) == extension;
  };
  std::error_code ignored;
  fs::path questions = source.path;
  if (fs::is_directory(questions, ignored)) {
    std::vector<fs::path> files = files_in(questions);
    std::erase_if(files, [&](const fs::path& file) { return !has(file, questions_extension); });
    if (files.size() == 1) questions = files.front();
  } else if (has(questions, answers_extension)) {
    questions.replace_extension(questions_extension);
  }
  if (source.answers || !has(questions, questions_extension)) return {questions, source.answers};
  const fs::path answers = fs::path(questions).replace_extension(answers_extension);
  return {questions, fs::exists(answers, ignored) ? std::optional(answers) : std::nullopt};
}

std::size_t index_of(std::vector<std::string>& names, std::string_view name) {
  // Items of one name mostly come together.
  const auto found = std::find(names.rbegin(), names.rend(), name);
  if (found != names.rend()) return static_cast<std::size_t>(names.rend() - found) - 1;
  names.emplace_back(name);
  return names.size() - 1;
}

std::optional<WordPair> split_pair(std::string_view text) {
  if (std::ranges::count(text, ':') != 1) return {};
  const std::size_t colon = text.find(':');
  WordPair pair = {std::string(trimmed(text.substr(0, colon))),
                   std::string(trimmed(text.substr(colon + 1)))};
  if (pair.first.empty() || pair.second.empty()) return {};
  return pair;
}

const std::string& section_name(const Items& items, std::size_t section) {
  if (const auto* related = std::get_if<RatedRelations>(&items))
    return related->relations[section].name;
  return std::get<Analogies>(items).sections[section];
}

Dataset read_dataset(const Source& source, Observer* observer) {
  Remarks remarks;
  Dataset dataset{source, read_items(source, remarks), 0};
  dataset.skipped_lines = remarks.skipped_lines;
  if (!source.keep_tags && remove_tags(dataset.items)) {
    remarks.notes.push_back(source.path.string() +
                            ": the tag that ends every word, such as -n, was removed; "
                            "tags=keep in the task list keeps it");
  }
  if (observer != nullptr) {
    for (const std::string& note : remarks.notes) observer->note(note);
    for (const std::string& warning : remarks.warnings) observer->warning(warning);
  }
  return dataset;
}

}  // namespace rsa::datasets
