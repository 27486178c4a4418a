#pragma once

#include <cstddef>
#include <filesystem>

namespace rsa::bench {

// The checks print a line for each case, and give false if one is wrong.

/// Every kind of hard model, each further statistic, and matrices on the host and on the card.
bool check_samples(std::size_t words);
/// The widest rows and, unless in a rehearsal, the largest samples that take a path of their own.
bool check_extremes(bool rehearsal);
/// The measures of rows, on hard models and on a sample of that size.
bool check_rows(std::size_t words);
bool check_whole_pool(std::size_t words);
bool check_analogies(std::size_t words);

/// Times each workload, lists the times in FOLDER/jobs.tsv, and leaves its rows and rho there for a
/// peer.
void time_jobs(const std::filesystem::path& folder, bool rehearsal);

}  // namespace rsa::bench
