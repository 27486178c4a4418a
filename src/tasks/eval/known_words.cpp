#include "tasks/eval/known_words.hpp"

#include <utf8proc.h>

#include <algorithm>
#include <array>

namespace rsa::eval {
namespace {

using Words = std::vector<std::string_view>;

// An item needs all of its words, and one of its answers and of its prototypes if it has any.
struct ItemWords {
  Words needed;
  std::span<const std::string> answers = {};
  std::span<const datasets::WordPair> prototypes = {};
};

template <class Visit>
void for_each_item(const datasets::Items& items, const Visit& visit) {
  if (const auto* rated = std::get_if<datasets::RatedPairs>(&items)) {
    for (const auto& pair : rated->pairs) visit(ItemWords{{pair.first, pair.second}});
  } else if (const auto* choices = std::get_if<datasets::ChoiceQuestions>(&items)) {
    for (const auto& question : choices->questions) {
      ItemWords item = {Words(question.alternatives.begin(), question.alternatives.end())};
      item.needed.emplace_back(question.prompt);
      visit(item);
    }
  } else if (const auto* classed = std::get_if<datasets::ClassedWords>(&items)) {
    for (const auto& entry : classed->words) visit(ItemWords{{entry.word}});
  } else if (const auto* asked = std::get_if<datasets::PairQuestions>(&items)) {
    for (const auto& [stem, pairs, right] : asked->questions) {
      ItemWords item = {{stem.first, stem.second}};
      for (const auto& pair : pairs)
        item.needed.insert(item.needed.end(), {pair.first, pair.second});
      visit(item);
    }
  } else if (const auto* related = std::get_if<datasets::RatedRelations>(&items)) {
    for (const auto& [words, rating, relation] : related->pairs) {
      visit(ItemWords{{words.first, words.second}, {}, related->relations[relation].prototypes});
    }
  } else {
    for (const auto& question : std::get<datasets::Analogies>(items).questions) {
      visit(ItemWords{{question.a, question.b, question.c}, question.answers});
    }
  }
}

// utf8proc maps case one character to one. Where upper case takes several, as SS for a sharp s,
// they are the capitals of the folded form.
void append_capitals(std::string& text, utf8proc_int32_t code) {
  std::array<utf8proc_int32_t, 4> parts{};
  auto count =
      utf8proc_decompose_char(code, parts.data(), parts.size(), UTF8PROC_CASEFOLD, nullptr);
  if (count < 2 || utf8proc_category(code) == UTF8PROC_CATEGORY_LU) {
    parts[0] = code;
    count = 1;
  }
  for (const utf8proc_int32_t part : std::span(parts).first(count)) {
    std::array<utf8proc_uint8_t, 4> bytes{};
    const auto size = utf8proc_encode_char(utf8proc_toupper(part), bytes.data());
    text.append(bytes.begin(), bytes.begin() + size);
  }
}

}  // namespace

std::string uppercase(std::string_view text) {
  std::string upper;
  while (!text.empty()) {
    const char first = text.front();
    utf8proc_int32_t code = 0;
    const auto size = utf8proc_iterate(reinterpret_cast<const utf8proc_uint8_t*>(text.data()),
                                       std::ssize(text), &code);
    if (size > 1) {
      append_capitals(upper, code);
    } else {
      upper += first >= 'a' && first <= 'z' ? static_cast<char>(first - 'a' + 'A') : first;
    }
    text.remove_prefix(size > 1 ? size : 1);
  }
  return upper;
}

DatasetWords::DatasetWords(std::span<const datasets::Dataset> datasets, const Policy& policy)
    : keep_case_(policy.keep_case) {
  const auto add = [&](std::string_view word) {
    keep_case_ ? keys_.add(word) : keys_.add(uppercase(word));
  };
  for (const datasets::Dataset& dataset : datasets) {
    for_each_item(dataset.items, [&](const ItemWords& item) {
      std::ranges::for_each(item.needed, add);
      std::ranges::for_each(item.answers, add);
      for (const auto& [first, second] : item.prototypes) {
        add(first);
        add(second);
      }
    });
  }
}

WordId DatasetWords::find(std::string_view word) const {
  return keep_case_ ? keys_.find(word) : keys_.find(uppercase(word));
}

KnownWords::KnownWords(const Model& model, const DatasetWords& words, const Policy& policy)
    : words_(words),
      bars_variants_(!policy.allow_question_words),
      first_rows_(words.size(), kNoRow) {
  const std::size_t most = std::min(model.rows(), policy.max_words.value_or(model.rows()));
  WordTable seen(most);
  for (Row row = 0; row < model.rows() && rows_.size() < most; ++row) {
    const std::string_view word = model.word(row);
    if (word.empty() || seen.add(word) < rows_.size()) continue;
    rows_.push_back(row);
    const WordId id = words.find(word);
    if (id == kNoWord) continue;
    if (first_rows_[id] == kNoRow) first_rows_[id] = row;
    variants_.push_back({row, first_rows_[id]});
  }
}

Row KnownWords::row(std::string_view word) const {
  const WordId id = words_.find(word);
  return id == kNoWord ? kNoRow : first_rows_[id];
}

std::vector<bool> KnownWords::covers(const datasets::Items& items) const {
  const auto known = [&](const auto& words) { return has(words); };
  std::vector<bool> covered;
  for_each_item(items, [&](const ItemWords& item) {
    covered.push_back(std::ranges::all_of(item.needed, known) &&
                      (item.answers.empty() || std::ranges::any_of(item.answers, known)) &&
                      (item.prototypes.empty() || std::ranges::any_of(item.prototypes, known)));
  });
  return covered;
}

std::vector<Row> KnownWords::dataset_rows() const {
  std::vector<Row> rows(variants_.size());
  std::ranges::transform(variants_, rows.begin(), &BarredRow::row);
  return rows;
}

Candidates KnownWords::candidates() const {
  return {rows_, std::span(variants_).first(bars_variants_ ? variants_.size() : 0)};
}

}  // namespace rsa::eval
