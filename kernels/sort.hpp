#pragma once

// CUB's device-wide routines, compiled once.

#include <cstddef>
#include <cstdint>

#include "kernels/launch.hpp"

namespace rsa::kernels {

/// CUB's working memory. Given a null `memory`, a routine only sets `bytes` to what it needs.
struct Scratch {
  void* memory = nullptr;
  std::size_t bytes = 0;
};

/// Keys with the place each came from, and as much room again for a sort to pass them through.
template <class Key>
struct SortBuffers {
  Key* keys = nullptr;
  std::uint32_t* origins = nullptr;
  Key* spare_keys = nullptr;
  std::uint32_t* spare_origins = nullptr;
};

/// Sorts by key, and swaps the buffers' roles if the result ends up in the spare ones.
/// Key is std::uint32_t or std::uint64_t.
template <class Key>
cudaError_t sort_pairs(Scratch& scratch, SortBuffers<Key>& buffers, std::uint32_t count,
                       cudaStream_t stream);

/// Pairs of distinct rows in some order, each as i * size + j, and how many words share each row.
struct RowPairs {
  const std::uint32_t* origins = nullptr;
  const std::uint32_t* copies = nullptr;
  std::uint32_t size = 0;
};

/// totals[p] becomes the number of the RSM's cells that pairs 0 to p stand for.
cudaError_t accumulate_cells(Scratch& scratch, const RowPairs& pairs, std::uint32_t* totals,
                             cudaStream_t stream);

}  // namespace rsa::kernels
