#include "formats/corpus/dependencies.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <tuple>
#include <utility>

#include "base/input_error.hpp"
#include "base/option_name.hpp"
#include "base/utf8.hpp"
#include "base/wording.hpp"
#include "formats/corpus/fields.hpp"
#include "io/numbers.hpp"

namespace rsa::corpus {
namespace {

constexpr DependencyColumns kConlluDependencies = {7, 8};

// Nearly all have one or two digits, which take no branch to tell apart.
std::optional<std::uint64_t> token_number(std::string_view text) {
  if (text.empty() || text.size() > 2) return whole_number(text);
  const auto tens = static_cast<unsigned char>(text.front() - '0');
  const auto units = static_cast<unsigned char>(text.back() - '0');
  if (tens > 9 || units > 9) return {};
  return (text.size() - 1) * 10 * tens + units;
}

std::string if_columns_are_wrong(const Layout& layout) {
  return layout.format == Format::conllu ? "" : ", and " + option("dependency_columns");
}

}  // namespace

void require_dependencies(const std::filesystem::path& file, const Layout& layout,
                          const DependencyOptions& options) {
  if (layout.format == Format::conllu) return;
  if (layout.format != Format::vertical) {
    throw input_error(file, fmt::format("{} has no dependencies", describe(layout)),
                      "parse it into CoNLL-U, or count windows");
  }
  if (options.enhanced) {
    throw input_error(file, "only CoNLL-U has enhanced dependencies",
                      "leave out " + option("enhanced"));
  }
  if (options.columns) return;
  throw input_error(file, "this is not CoNLL-U, so the columns of its dependencies are unknown",
                    fmt::format("name those of the head and the relation, as in {} for CoreNLP",
                                option("dependency_columns", "6:7")));
}

DependencyReader::DependencyReader(const std::filesystem::path& file, const Layout& layout,
                                   const DependencyOptions& options)
    : file_(file),
      layout_(layout),
      options_(options),
      columns_(layout.format == Format::conllu ? kConlluDependencies
                                               : options.columns.value_or(kConlluDependencies)) {
  require_dependencies(file, layout, options);
  if (!options.labelled) relations.add("");
}

template <class Take>
void DependencyReader::add_fields(Take take) {
  std::string_view head;
  std::string_view relation;
  const DependencyColumns wanted = columns_;
  if (const std::string_view first = take(); layout_.numbered) check_number(trimmed_field(first));
  for (std::size_t column = 2; column <= std::max(wanted.head, wanted.relation); ++column) {
    const std::string_view field = take();
    if (column == wanted.head) head = field;
    if (column == wanted.relation) relation = field;
  }
  add_arc(trimmed_field(head), trimmed_field(relation));
  if (options_.enhanced) add_enhanced(trimmed_field(take()));
}

void DependencyReader::add(std::string_view text, std::size_t line) {
  line_ = line;
  ++length_;
  if (layout_.format == Format::conllu || text.find('\t') != std::string_view::npos) {
    add_fields([fields = TabbedFields(text)]() mutable { return fields.take(); });
  } else {
    add_fields([&] { return take_field(text, kBlanks); });
  }
}

void DependencyReader::check_number(std::string_view number) const {
  if (token_number(number) == length_) return;
  throw input_error(file_, line_,
                    fmt::format("token {} of a sentence has the number {}", length_, number),
                    "number each sentence from 1, and put an empty line after it");
}

// As in "2:nsubj|4:conj:and". An empty node, such as 8.1, is no word.
void DependencyReader::add_enhanced(std::string_view list) {
  while (!list.empty() && list != "_") {
    std::string_view relation = take_field(list, '|');
    const std::string_view head = take_field(relation, ':');
    if (token_id(head) != TokenId::no_word) add_arc(head, relation);
  }
}

void DependencyReader::add_arc(std::string_view head, std::string_view relation) {
  const auto number = token_number(head);
  if (!number) {
    throw input_error(file_, line_,
                      fmt::format("the head is {}, which is no token's number", in_quotes(head)),
                      "check that the corpus is parsed" + if_columns_are_wrong(layout_));
  }
  // Some parsers make the root its own head.
  if (*number == 0 || *number == length_) return;
  if (*number > farthest_head_) std::tie(farthest_head_, farthest_line_) = std::tie(*number, line_);
  const Arc arc = {sentence_start_ + static_cast<std::uint32_t>(*number) - 1,
                   sentence_start_ + length_ - 1, options_.labelled ? number_of(relation) : 0};
  for (auto earlier = arcs.rbegin(); earlier != arcs.rend() && earlier->dependent == arc.dependent;
       ++earlier) {
    if (earlier->head == arc.head && earlier->relation == arc.relation) return;
  }
  arcs.push_back(arc);
}

WordId DependencyReader::number_of(std::string_view relation) {
  if (const WordId id = relation.empty() ? kNoWord : recent_.find(relation); id != kNoWord)
    return id;
  if (relation.empty() || relation == "_" || whole_number(relation) || !is_valid_utf8(relation)) {
    throw input_error(file_, line_, fmt::format("{} names no relation", in_quotes(relation)),
                      "check that the dependencies are labelled" + if_columns_are_wrong(layout_));
  }
  const WordId id = relations.add(relation);
  recent_.remember(relation, id);
  return id;
}

void DependencyReader::end_sentence() {
  if (farthest_head_ > length_) {
    throw input_error(file_, farthest_line_,
                      fmt::format("the head is token {}, but the sentence has {}", farthest_head_,
                                  counted(length_, "token")),
                      "check that the sentence is whole" + if_columns_are_wrong(layout_));
  }
  sentence_start_ += std::exchange(length_, 0);
  farthest_head_ = 0;
}

}  // namespace rsa::corpus
