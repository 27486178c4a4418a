#pragma once

#include "compare/measures/measure.hpp"

namespace rsa::measures {

/// A pair with a partial model is compared on fewer words, as if those were the sample.
inline std::vector<double> words_used(const Evidence& of) {
  return symmetric(of.models,
                   [&](std::size_t, std::size_t) { return static_cast<double>(of.words); });
}

inline constexpr Measure kWordsUsed = {
    .name = "words_used",
    .description = "how many of the sample's words both models have",
    .role = Measure::Role::qualifier,
    .option = "models",  // A partial one asks for it.
    .is_asked = [](const StudyOptions&) { return false; },
    .values = words_used};

}  // namespace rsa::measures
