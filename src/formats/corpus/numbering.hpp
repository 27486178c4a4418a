#pragma once

// The first pass over a corpus, which replaces each token by a number.

#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "base/word_table.hpp"
#include "formats/corpus/corpus.hpp"
#include "formats/corpus/dependencies.hpp"
#include "io/spill_store.hpp"

namespace rsa::corpus {

/// A token's number, with these two flags. Each document starts with a sentence.
using Coded = std::uint32_t;
inline constexpr Coded kStartsDocument = Coded{1} << 31;
inline constexpr Coded kStartsSentence = Coded{1} << 30;
inline constexpr Coded kNumberBits = kStartsSentence - 1;

enum class DocumentUnit { marked, paragraph, sentence, file };

struct NumberingOptions {
  CorpusOptions corpus;
  std::optional<DocumentUnit> documents;  ///< Unset: a file's marks, or without any its sentences.
  std::optional<DependencyOptions> dependencies;  ///< Unset: they are not read.
};

/// Consecutive tokens of one file. With dependencies, these are whole sentences.
struct StoredPassage {
  SpillStore::Item tokens;
  SpillStore::Item arcs;
  std::uint32_t sentences = 0;  ///< That start here.
  std::uint32_t documents = 0;
  bool sentences_are_documents = false;  ///< Whatever their flags say.
};

struct Numbering {
  WordTable spellings;  ///< As written, in order of appearance.
  std::vector<std::uint64_t> counts;
  WordTable relations;
  std::vector<StoredPassage> passages;
  std::size_t unmarked_files = 0;  ///< With words, but no start of a document.
};

/// Reads each file once, on `threads` threads. Throws InputError, RunError or Stopped.
Numbering number_tokens(const NumberingOptions& options, std::size_t threads, SpillStore& store,
                        Observer& observer);

/// About what each of those threads takes.
inline constexpr std::size_t kNumberingBytes = std::size_t{5} << 20;

}  // namespace rsa::corpus
