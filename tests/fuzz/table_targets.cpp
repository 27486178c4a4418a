#include <algorithm>
#include <array>
#include <cmath>
#include <string>
#include <variant>
#include <vector>

#include "formats/datasets/dataset.hpp"
#include "formats/datasets/task_list.hpp"
#include "formats/tables/lexicon.hpp"
#include "formats/tables/model_list.hpp"
#include "formats/tables/sample_file.hpp"
#include "fuzz/files.hpp"
#include "fuzz/targets.hpp"
#include "report/analysis/factor_table.hpp"

namespace rsa::fuzz {
namespace {

using datasets::Task;

void model_list(std::string_view input) {
  const Files files;
  files.write("a.vec", "");
  read_model_list(files.write("list.txt", input));
}

void lexicon(std::string_view input) {
  read_lexicon(Files().write("lexicon.txt", input), WordCase::lower);
}

void sample_file(std::string_view input) { read_sample_file(Files().write("samples.txt", input)); }

void task_list(std::string_view input) {
  const Files files;
  files.write("a.txt", "");
  files.write("b.txt", "");
  require(!datasets::read_task_list(files.write("tasks", input)).empty(), "no dataset");
}

void factor_table(std::string_view input) {
  const std::vector<std::string> models{"a", "b", "c"};
  for (const Factor& factor : read_factor_table(Files().write("factors.csv", input), models)) {
    require(factor.levels.size() >= 2 && factor.level_of.size() == models.size(), "a bad factor");
    for (const auto& level : factor.level_of) {
      require(level.value_or(0) < factor.levels.size(), "no such level");
    }
  }
}

void check_items(const datasets::RatedPairs& rated) {
  require(!rated.pairs.empty(), "no pair");
  for (const auto& pair : rated.pairs) require(std::isfinite(pair.rating), "no rating");
}

void check_items(const datasets::ChoiceQuestions& choices) {
  require(!choices.questions.empty(), "no question");
  for (const auto& [prompt, alternatives, right] : choices.questions) {
    require(alternatives.size() >= 2 && right < alternatives.size(), "no right answer");
  }
}

void check_items(const datasets::ClassedWords& classed) {
  require(classed.categories.size() >= 2, "too few categories");
  for (const auto& word : classed.words) {
    require(word.category < classed.categories.size(), "no such category");
  }
}

void check_items(const datasets::Analogies& analogies) {
  require(!analogies.questions.empty(), "no analogy");
  for (const auto& question : analogies.questions) {
    require(!question.answers.empty(), "no answer");
    require(question.section < analogies.sections.size(), "no such section");
  }
}

void check_items(const datasets::PairQuestions& asked) {
  require(!asked.questions.empty(), "no question");
  for (const auto& question : asked.questions) {
    require(question.choices.size() >= 2, "no choice");
    require(question.right < question.choices.size(), "no such choice");
  }
}

void check_items(const datasets::RatedRelations& related) {
  require(!related.pairs.empty(), "no pair");
  for (const auto& relation : related.relations)
    require(!relation.prototypes.empty(), "no prototype");
  for (const auto& pair : related.pairs) {
    require(std::isfinite(pair.rating), "no rating");
    require(pair.relation < related.relations.size(), "no such relation");
  }
}

// Removes what precedes `mark` from `input`, with the mark, and returns it.
std::string_view take_until(std::string_view& input, std::string_view mark) {
  const std::string_view part = input.substr(0, input.find(mark));
  input.remove_prefix(std::min(part.size() + mark.size(), input.size()));
  return part;
}

// A first line "column=NAME" is that field. "<>" parts the questions from a file of answers, and
// "><" parts the files of a folder.
template <Task task>
void dataset(std::string_view input) {
  constexpr std::string_view kColumn = "column=";
  constexpr int kMostFiles = 8;
  datasets::Source source;
  source.task = task;
  if (input.starts_with(kColumn)) source.column = take_until(input, "\n").substr(kColumn.size());
  const Files files;
  if (input.find("><") != std::string_view::npos) {
    for (int file = 0; file < kMostFiles && !input.empty(); ++file) {
      source.path = files.write(std::to_string(file), take_until(input, "><")).parent_path();
    }
  } else {
    source.path = files.write("items.txt", take_until(input, "<>"));
    if (!input.empty()) source.answers = files.write("answers.txt", input);
  }
  std::visit([](const auto& items) { check_items(items); }, read_dataset(source).items);
}

constexpr std::array kTableTargets{
    Target{"model_list", model_list},
    Target{"lexicon", lexicon},
    Target{"sample_file", sample_file},
    Target{"task_list", task_list},
    Target{"factor_table", factor_table},
    Target{"rated_pairs", dataset<Task::similarity>},
    Target{"choice_questions", dataset<Task::synonymy>},
    Target{"classed_words", dataset<Task::categorization>},
    Target{"analogies", dataset<Task::analogy>},
};

}  // namespace

std::span<const Target> table_targets() { return kTableTargets; }

}  // namespace rsa::fuzz
