#pragma once

// The noise ceiling of a target, in float64 on the host, whichever engine ranks the other RSMs.

#include <cstddef>
#include <vector>

#include "compare/engine.hpp"

namespace rsa::cpu {

/// SampleStatistics::noise_ceiling, if the study's target has several models: their mean rho with
/// the summed ranks of the others, and with those of all. NaN if any RSM is constant. Idle threads
/// help.
std::vector<double> noise_ceiling(const SampleRows& sample, const StudyShape& study);

/// In bytes, and 0 if there is no ceiling.
struct CeilingMemory {
  std::size_t per_sample = 0;
  std::size_t per_thread = 0;
};

CeilingMemory ceiling_memory(const StudyShape& study);

}  // namespace rsa::cpu
