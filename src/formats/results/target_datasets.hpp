#pragma once

// A target's attributes and datasets. They name their models, so a selection of those still reads.

#include <cstddef>

#include "formats/results/groups.hpp"
#include "rsa/result.hpp"

namespace rsa {

/// Without a target, these two write nothing.
void write_target(const Result& result, GroupWriter& root);
void write_target_values(const Result& result, const BucketResult& bucket, GroupWriter::Axis sample,
                         GroupWriter& group);

/// Once the result has its buckets. If it has lost any of the target's models it has no target.
/// Throws hdf5::Error.
void read_target(const GroupSource& root, Result& result);

}  // namespace rsa
