#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "tasks/count/options.hpp"

namespace rsa::count {

struct TokenNames {
  std::vector<LexiconEntry> words;
  std::vector<std::string> relations;
};

/// Writes the tokens that `count` would count as bare arrays, for the trainers of other models:
///
/// - `ids`: an int32 for each, its word's number.
/// - `sentence_starts`, `document_starts`: int64 places in `ids`, and last its length.
/// - `arcs`: for a syntactic context, int32 triples of a head's word, its dependent's, and their
/// relation.
///
/// Throws InputError, RunError or Stopped.
TokenNames write_token_files(const Options& options, const std::filesystem::path& folder,
                             Observer& observer);

}  // namespace rsa::count
