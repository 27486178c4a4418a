#pragma once

#include <cstddef>
#include <span>

#include "base/buffer.hpp"
#include "compare/engine.hpp"
#include "devices/cpu/cpu_engine.hpp"

namespace rsa::cpu {

/// Those that the study wants of these models, if any. Their bits depend neither on threads, nor on
/// other models or statistics. Overwrites `spare`.
RowStatistics row_statistics(const SampleRows& sample, const StudyShape& study,
                             std::span<const std::size_t> models, Buffer& spare);

/// Zero if none is wanted.
MemoryNeeds row_memory(const StudyShape& study);

}  // namespace rsa::cpu
