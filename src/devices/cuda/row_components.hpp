#pragma once

// Models as their principal components, and the singular values of two models' cross product.

#include <cstddef>
#include <span>

#include "compare/sample_rows.hpp"
#include "devices/cuda/row_work.hpp"

namespace rsa::gpu {

/// Sets nuclear_norms and canonical_means, as far as they are wanted, for that many places. None of
/// the models has a trace of zero. Overwrites their `turned` and `axes`.
void set_singular_sums(const SampleRows& sample, std::span<const CentredModel> models,
                       std::size_t places, const WantedStatistics& wanted, RowWork& work,
                       RowStatistics& statistics);

/// The scratch that it would like for models of up to that rank: about `most`, or one pair's.
std::size_t components_scratch(std::size_t models, std::size_t rank, std::size_t most);

}  // namespace rsa::gpu
