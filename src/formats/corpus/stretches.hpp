#pragma once

#include <cstddef>
#include <filesystem>
#include <string>
#include <string_view>

#include "formats/corpus/corpus.hpp"

namespace rsa::corpus {

/// A piece of a file that can be read without the others.
struct Stretch {
  std::string padded;  ///< The text, and kSlack bytes.
  std::size_t first_line = 1;
  bool starts_within_line = false;

  std::string_view text() const { return {padded.data(), padded.size() - kSlack}; }
};

/// Cuts a file into stretches of about a block: between tokens, or else between sentences.
class StretchCutter {
 public:
  /// `file` outlives this.
  StretchCutter(const CorpusFile& file, bool keeps_sentences)
      : file_(file), keeps_sentences_(keeps_sentences) {}

  /// False at the end of the file. Throws InputError.
  bool next(Stretch& stretch);

 private:
  std::size_t cut_in(std::string_view block) const;

  const CorpusFile& file_;
  bool keeps_sentences_;
  std::string rest_;
  std::size_t line_ = 1;
  bool is_within_line_ = false;
};

}  // namespace rsa::corpus
