#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>

#include "tasks/count/options.hpp"
#include "tasks/count/row_sums.hpp"

namespace rsa::count {

/// Some consecutive passages, held in memory and indexed by word.
class Batch {
 public:
  virtual ~Batch() = default;

  /// Adds the contexts that the word has here.
  virtual void add_row(WordId word, RowSums& row) const = 0;
};

/// The columns that a kind of context gives a corpus. Many threads may use it at once.
class Contexts {
 public:
  virtual ~Contexts() = default;

  virtual std::size_t size() const = 0;
  virtual std::string name(std::size_t column) const = 0;

  /// What one co-occurrence adds to a cell at most.
  virtual std::uint64_t unit() const { return 1; }
  /// About how many contexts a token has.
  virtual std::size_t per_token() const = 0;

  /// What a passage adds to the memory of a batch.
  virtual std::size_t bytes_of(std::size_t passage) const = 0;
  /// Every co-occurrence lies in exactly one of the batches that the passages are split into.
  virtual std::unique_ptr<Batch> batch(std::size_t first_passage, std::size_t end) const = 0;
};

/// `corpus` outlives them. Throws InputError if they are too many.
std::unique_ptr<Contexts> contexts_of(const corpus::NumberedCorpus& corpus, Context context,
                                      Weight weight);

}  // namespace rsa::count
