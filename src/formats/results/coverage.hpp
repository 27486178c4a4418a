#pragma once

// How many of a sample's words the models have, in a study with a partial one.

#include <algorithm>
#include <cstddef>
#include <string_view>

#include "rsa/result.hpp"

namespace rsa {

/// The name of the measure that counts them for each pair.
inline constexpr std::string_view kWordsUsedName = "words_used";

inline bool is_partial(const Method& method, std::size_t model) {
  return model < method.partial.size() && method.partial[model];
}

/// With fewer words in common, all a pair's other values are NaN.
inline std::size_t fewest_common_words(const Method& method) {
  return std::max<std::size_t>(3, method.neighbours + 1);
}

}  // namespace rsa
