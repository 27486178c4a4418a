#pragma once

#include <cstddef>
#include <filesystem>
#include <memory>
#include <string>
#include <vector>

#include "tasks/count/matrix.hpp"

namespace rsa::count {

/// A corpus's matrix with the names of its rows and columns.
class Counts {
 public:
  /// What does not fit in memory lies in `folder`, as for Scratch. The options are sound.
  Counts(const Options& options, Context context, const std::filesystem::path& folder,
         Observer& observer);

  const CountMatrix& matrix() const { return matrix_; }
  const std::vector<LexiconEntry>& words() const { return corpus_.words(); }
  std::string context(std::size_t column) const {
    return contexts_->name(matrix_.contexts[column]);
  }

 private:
  SpillStore store_;
  corpus::NumberedCorpus corpus_;
  std::unique_ptr<Contexts> contexts_;
  CountMatrix matrix_;
};

/// Counts, and writes the files if there is an `out`. Throws InputError, RunError or Stopped.
std::unique_ptr<Counts> run_count(const Options& options, Observer& observer);

}  // namespace rsa::count
