#pragma once

#include <cstddef>

#include "models/index.hpp"

namespace rsa::models {

/// The words of a bare matrix with that many rows: from `vocab=`, or else from the file with its
/// name and the ending .vocab. Throws InputError unless there is one word for each row.
Words read_vocabulary(const Source& matrix, const Request& request, std::size_t rows);

/// Throws InputError if `vocab=` is given, for a file that has its own words.
void refuse_vocabulary(const Source& model, const Request& request);

}  // namespace rsa::models
