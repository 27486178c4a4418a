#pragma once

// What a study makes of its models' group=, center=, skip= and partial=.

#include <cstddef>
#include <span>
#include <string>
#include <vector>

#include "formats/tables/model_list.hpp"
#include "rsa/observer.hpp"
#include "rsa/options.hpp"
#include "rsa/result.hpp"

namespace rsa {

/// As Result::groups.
std::vector<std::string> groups_of(std::span<const ListedModel> models, Observer& observer);

/// As Method::centers.
std::vector<std::string> centers_of(std::span<const ListedModel> models);

/// As Method::skipped, in a study of these buckets. Warns of a name that may be a slip.
std::vector<std::vector<std::string>> skipped_of(std::span<const ListedModel> models,
                                                 std::span<const std::string> buckets,
                                                 Observer& observer);

/// As Method::partial. Throws InputError if the options need every word of such a model.
std::vector<bool> partial_of(std::span<const ListedModel> models, const StudyOptions& options);

/// Sets to NaN all that one of the bucket's samples holds of the models that skip it.
void blank_skipped(const Result& study, BucketResult& bucket, std::size_t sample);

}  // namespace rsa
