#pragma once

#include <cstddef>

#include "tasks/count/options.hpp"

namespace rsa::count {

/// Throws InputError if the option is out of range.
std::size_t threads_for(const Options& options);

/// Half is for a SpillStore, and half for the threads.
std::size_t memory_for(const Options& options);

/// With the dependencies that the context needs. Throws InputError, RunError or Stopped.
corpus::NumberedCorpus read_for_counting(const Options& options, SpillStore& store,
                                         Observer& observer);

}  // namespace rsa::count
