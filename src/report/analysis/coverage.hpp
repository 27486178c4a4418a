#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "rsa/result.hpp"

namespace rsa {

/// The mean share of a sample's words that the model has. NaN if it skips the bucket, or if the
/// result lacks `words_used`.
double coverage_of(const Result& result, const BucketResult& bucket, std::size_t model);

/// A sentence on how many words the partial models have. Empty without any.
std::string coverage_caution(const Result& result);

}  // namespace rsa
