#pragma once

#include <filesystem>
#include <string_view>

#include "io/output_file.hpp"
#include "tasks/count/run_count.hpp"

namespace rsa::count {

/// NAME.npz, NAME.vocab and NAME.contexts. The first is there only beside its own other two.
class MatrixFiles {
 public:
  /// Throws InputError if one may not or cannot be written.
  explicit MatrixFiles(const Options& options);

  std::filesystem::path folder() const { return matrix_.folder(); }

  /// Throws RunError.
  void write(const Counts& counts, std::string_view made_by) const;

 private:
  OutputFile matrix_;
  OutputFile words_;
  OutputFile contexts_;
  bool replaces_;
};

}  // namespace rsa::count
