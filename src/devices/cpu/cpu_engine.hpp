#pragma once

#include <cstddef>
#include <memory>
#include <vector>

#include "compare/engine.hpp"

namespace rsa::cpu {

/// The most host memory that a study takes, in bytes.
struct MemoryNeeds {
  std::size_t per_model = 0;   ///< Its ranks, levels and rows, for each engine's resident models.
  std::size_t per_thread = 0;  ///< One RSM in the making, and a further measure.
};

MemoryNeeds memory_needs(const StudyShape& study);

/// Engines that share their scratch memory. Each spreads its sample over the idle threads of
/// with_threads(), so one is enough to use every core.
std::vector<std::unique_ptr<Engine>> make_engines(const StudyShape& study, std::size_t count);

}  // namespace rsa::cpu
