#pragma once

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <string>
#include <vector>

#include "formats/datasets/dataset.hpp"

namespace rsa::test {

inline std::string described(const std::vector<datasets::WordPair>& pairs,
                             std::string_view between) {
  std::vector<std::string> parts;
  parts.reserve(pairs.size());
  for (const auto& [first, second] : pairs) parts.push_back(fmt::format("{}:{}", first, second));
  return fmt::format("{}", fmt::join(parts, between));
}

/// A dataset's items in one line.
inline std::string described(const datasets::Items& items) {
  std::vector<std::string> parts;
  if (const auto* rated = std::get_if<datasets::RatedPairs>(&items)) {
    for (const auto& [first, second, rating] : rated->pairs) {
      parts.push_back(fmt::format("{}~{}={}", first, second, rating));
    }
  } else if (const auto* classed = std::get_if<datasets::ClassedWords>(&items)) {
    for (const auto& [word, category] : classed->words) {
      parts.push_back(word + "@" + classed->categories.at(category));
    }
  } else if (const auto* choices = std::get_if<datasets::ChoiceQuestions>(&items)) {
    for (auto [prompt, alternatives, right] : choices->questions) {
      alternatives.at(right) += '!';
      parts.push_back(fmt::format("{}?{}", prompt, fmt::join(alternatives, "/")));
    }
  } else if (const auto* analogies = std::get_if<datasets::Analogies>(&items)) {
    for (const auto& [a, b, c, answers, section] : analogies->questions) {
      parts.push_back(fmt::format("{}:{}::{}:{}@{}", a, b, c, fmt::join(answers, "|"),
                                  analogies->sections.at(section)));
    }
  } else if (const auto* asked = std::get_if<datasets::PairQuestions>(&items)) {
    for (auto [stem, pairs, right] : asked->questions) {
      pairs.at(right).second += '!';
      parts.push_back(fmt::format("{}?{}", described({stem}, ""), described(pairs, "/")));
    }
  } else if (const auto* related = std::get_if<datasets::RatedRelations>(&items)) {
    for (const auto& [name, prototypes] : related->relations) {
      parts.push_back(fmt::format("{}({})", name, described(prototypes, ",")));
    }
    for (const auto& [words, rating, relation] : related->pairs) {
      parts.push_back(fmt::format("{}={}@{}", described({words}, ""), rating,
                                  related->relations.at(relation).name));
    }
  }
  return fmt::format("{}", fmt::join(parts, " "));
}

}  // namespace rsa::test
