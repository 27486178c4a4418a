#pragma once

#include <cstddef>

#include "base/buffer.hpp"
#include "compare/sample_statistics.hpp"
#include "devices/cpu/centred_model.hpp"

namespace rsa::cpu {

/// Sets gram_products and hollow_products. The Gram matrices are made a square at a time, which all
/// pairs then share. Overwrites `spare`.
void set_gram_products(const SampleModels& models, Buffer& spare, RowStatistics& statistics);

/// What a thread takes for each model.
std::size_t gram_strip_memory(const ModelShape& shape, std::size_t words);

}  // namespace rsa::cpu
