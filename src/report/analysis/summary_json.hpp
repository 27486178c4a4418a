#pragma once

#include <optional>
#include <span>
#include <string>

#include "report/analysis/analysis.hpp"
#include "report/analysis/word_agreement.hpp"

namespace rsa {

/// Each bucket's statistics, the tests between buckets, the method, and any target's scores.
std::string summary_json(const Result& result, std::span<const MeasureAnalysis> analyses);

/// Each bucket's words; or with `each`, so many from either end.
std::string words_json(const Result& result, std::span<const BucketWords> buckets,
                       std::optional<std::size_t> each);

}  // namespace rsa
