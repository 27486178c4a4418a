#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>
#include <string_view>
#include <vector>

#include "formats/corpus/layout.hpp"
#include "formats/corpus/token_sink.hpp"
#include "formats/tables/lexicon.hpp"
#include "rsa/observer.hpp"

namespace rsa {

struct CorpusOptions {
  std::vector<std::filesystem::path> files;  ///< Or pipes. "-" is standard input.
  std::optional<corpus::Format> format;      ///< Unset: each file's content decides.
  bool lowercase = false;
  std::uint64_t min_count = 1;
};

/// Throws InputError if one is missing, a folder, or named twice. read_corpus() starts with this.
void check_corpus_files(const std::vector<std::filesystem::path>& files);

/// A file of a corpus while it is read.
struct CorpusFile {
  std::filesystem::path name;
  corpus::Layout layout;
  std::function<std::string_view()> next_block;  ///< As TextBlocks::next(), from the first on.
};

/// Has `read` go through each file and say how many tokens it has. Reports progress and what the
/// files are. Throws InputError or Stopped.
void for_each_corpus_file(const CorpusOptions& options,
                          const std::function<std::uint64_t(const CorpusFile&)>& read,
                          Observer& observer);

/// Gives `sink` all tokens, whatever `lowercase` and `min_count` are. Throws InputError or Stopped.
void read_corpus(const CorpusOptions& options, corpus::TokenSink& sink, Observer& observer);

/// The words of a corpus, most frequent first and then in byte order. Reads each file once, in
/// memory that follows the vocabulary. Throws InputError, also if no word is left.
Lexicon count_corpus(const CorpusOptions& options, Observer& observer);

}  // namespace rsa
