#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "base/buffer.hpp"
#include "base/scratch_pool.hpp"
#include "compare/engine.hpp"
#include "compare/mantel.hpp"
#include "compare/sample_ranks.hpp"

namespace rsa::cpu {

/// Gives the ResampledSums of compare/bootstrap.hpp. For each replicate and model, one pass through
/// the cells in the order of their ranks adds up the weights. Those of weight 0, six in ten, then
/// drop out, and the rest are grouped by weight, so that their products need no third factor.
class Resampler {
 public:
  /// Scratch memory, which several may share.
  struct Memory {
    struct Replicate {
      Buffer cells;
      Buffer ranks;
    };
    ScratchPool<Replicate> replicates;
    ScratchPool<Buffer> ascending;
  };

  /// How many replicates to give sums() at once.
  static std::size_t at_once(const StudyShape& study);

  /// The most bytes for each model that a resampler serves, and for each thread.
  static std::size_t memory_per_model(const StudyShape& study);
  static std::size_t memory_per_thread(const StudyShape& study);

  /// The arguments outlive it. Idle threads help, here and below.
  Resampler(const SampleRows& sample, const SampleRanks& ranks, Memory& memory);

  std::vector<PairSums> sums(std::span<const DrawCount> counts) const;

 private:
  struct WordPair {
    WordIndex row;
    WordIndex column;
  };
  /// Two or more cells of equal rank, by their places in ascending order.
  struct Tie {
    std::uint32_t first;
    std::uint32_t last;
  };
  struct Order {
    std::vector<WordPair> cells;
    std::vector<Tie> ties;
  };

  Order order_of(std::size_t model) const;
  static void rank_ascending(const Order& order, const DrawCount* counts, std::int32_t total,
                             std::int32_t* ranks);
  PairSums sums_of(std::span<const DrawCount> counts, Memory::Replicate& memory) const;

  const SampleRows& sample_;
  SampleRanks ranks_;
  Memory& memory_;
  std::vector<Order> orders_;
};

}  // namespace rsa::cpu
