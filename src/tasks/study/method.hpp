#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>

#include "compare/measures/table.hpp"
#include "formats/tables/model_list.hpp"
#include "rsa/options.hpp"
#include "rsa/result.hpp"

// What a study measures: from its options to what an engine is asked, and back to the result.

namespace rsa {

/// Throws InputError on an unknown measure or control, or one that the other options rule out.
Method choose_method(const StudyOptions& options, std::span<const ListedModel> models);

/// Throws InputError unless a sample of that many words has the method's neighbours.
void require_neighbours(const Method& method, std::size_t words);

/// The control's place among the models, or their number if it is none of them.
std::size_t control_position(const Result& study);

/// Whether the control is no model of the study, and so comes to an engine as a further one.
bool controls_for_frequency(const Result& study);

/// For a sample's permutations and resamplings. It goes by the words, so the sample's number and
/// shard play no part. Published p-values are repeated from it, so it may never change.
std::uint64_t permutation_seed(const Result& study, std::span<const std::uint32_t> word_ids);

/// The values of one sample of that many words, or of a whole pool with its `bounds`. Throws
/// RunError if the engine left any out.
BucketResult values_of(const Result& study, const Comparison& comparison, std::size_t words,
                       const std::vector<double>& bounds = {});

}  // namespace rsa
