#pragma once

// Models as their principal components, and the singular values of two models' cross product.

#include <cstddef>

#include "base/buffer.hpp"
#include "compare/sample_statistics.hpp"
#include "devices/cpu/centred_model.hpp"

namespace rsa::cpu {

/// Sets nuclear_norms and canonical_means, as far as they are wanted. Overwrites `spare`.
void set_singular_sums(const SampleModels& models, const WantedStatistics& wanted, Buffer& spare,
                       RowStatistics& statistics);

/// What a thread takes, for models of up to that many components.
std::size_t components_memory(std::size_t components, std::size_t words);

}  // namespace rsa::cpu
