#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "base/memory_budget.hpp"
#include "io/spill_store.hpp"
#include "rsa/observer.hpp"
#include "tasks/count/contexts.hpp"

namespace rsa::count {

/// Words by contexts, in compressed sparse rows. No zero is stored, and columns rise within a row.
struct CountMatrix {
  std::vector<std::uint32_t> contexts;  ///< For each column, its number among all the Contexts.
  std::vector<std::int64_t> row_starts;
  std::vector<SpillStore::Item> columns;  ///< Of the cells, as int32, in consecutive pieces.
  std::vector<SpillStore::Item> values;   ///< Likewise: int64 if `is_whole`, and else float.
  bool is_whole = false;

  std::size_t rows() const { return row_starts.size() - 1; }
  std::size_t cells() const { return static_cast<std::size_t>(row_starts.back()); }
};

struct Resources {
  std::size_t threads;
  MemoryBudget memory;  ///< Of which the store has half.
  SpillStore& store;
  Observer& observer;
};

/// The resources change nothing in the result. Throws InputError, RunError or Stopped.
CountMatrix count_matrix(const corpus::NumberedCorpus& corpus, const Contexts& contexts,
                         const Options& options, const Resources& resources);

}  // namespace rsa::count
