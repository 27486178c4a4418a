#pragma once

// The fields that a list gave a result's models, such as groups. Each is an attribute of lines
// "MODEL<tab>VALUE", which stay right if a user drops or reorders models.

#include "formats/results/groups.hpp"
#include "rsa/result.hpp"

namespace rsa {

void write_model_labels(const Result& result, GroupWriter& root);

/// `result` has its models. Throws hdf5::Error.
void read_model_labels(const GroupSource& root, Result& result);

}  // namespace rsa
