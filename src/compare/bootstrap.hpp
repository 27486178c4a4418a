#pragma once

// What both engines' bootstraps share. An engine ranks the cells again as if word i were there m[i]
// times, with no new sort.
//
// Cell (i, j) has the weight m[i] * m[j], so those between two copies of a word do not count. Its
// weighted rank in an RSM is the weight of the cells that rank below it, less the weight of those
// above. That is the centred rank of each of its copies.

#include <cstddef>
#include <functional>
#include <span>
#include <vector>

#include "compare/sample_rows.hpp"
#include "compare/sample_statistics.hpp"

namespace rsa {

/// Takes the counts of some replicates, [replicate, word]. Gives, for each replicate and every two
/// models, the sum over the cells of the weight times both weighted ranks. A replicate's counts may
/// add up to more than its words, but all its cells weigh less than 2^29.
using ResampledSums = std::function<std::vector<PairSums>(std::span<const DrawCount> counts)>;

/// Sets `spearman_sd` and `target_spearman`. `models` are the study's numbers of those that `sums`
/// covers, which is given up to `at_once` replicates a call.
void set_bootstrap_statistics(const SampleRows& sample, std::span<const std::size_t> models,
                              const WantedStatistics& wanted, std::size_t at_once,
                              const ResampledSums& sums, SampleStatistics& found);

/// The most bytes that those statistics take, for a study of that many models.
std::size_t bootstrap_statistics_memory(const WantedStatistics& wanted, std::size_t models);

}  // namespace rsa
