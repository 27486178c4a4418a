#pragma once

// A study's target: from its name to its models, and from their pairs' values to what is stored.

#include <cstddef>
#include <span>
#include <string>
#include <vector>

#include "compare/sample_statistics.hpp"
#include "formats/tables/model_list.hpp"
#include "rsa/options.hpp"
#include "rsa/result.hpp"

namespace rsa {

/// For Method::target_models. Throws InputError if the name is unknown or ambiguous, or if the
/// other options rule it out.
std::vector<std::size_t> find_target(const StudyOptions& options,
                                     std::span<const ListedModel> models);

/// Completes the values of one sample of that bucket, which have their `spearman`.
void set_target_values(const Result& study, const std::string& bucket,
                       const SampleStatistics& statistics, BucketResult& values);

}  // namespace rsa
