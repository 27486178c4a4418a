#pragma once

#include <string_view>

#include "models/index.hpp"
#include "models/io/source.hpp"

// Each format has a test on a source's first bytes, and a reader that throws InputError.

namespace rsa::models {

bool is_npy(std::string_view head);
Index read_npy(const SourcePtr& source, const Request& request);

/// Tells the binary from the text format, whose header is the same.
bool is_word2vec_binary(std::string_view head);
Index read_word2vec_binary(const SourcePtr& source, const Request& request);

/// word2vec text, GloVe, CSV and TSV.
Index read_text(const SourcePtr& source, const Request& request);

}  // namespace rsa::models
