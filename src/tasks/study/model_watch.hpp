#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <vector>

#include "rsa/observer.hpp"
#include "rsa/result.hpp"
#include "tasks/study/checkpoint.hpp"

namespace rsa {

/// Looks at each compared sample for signs that a model's correlations mean little.
class ModelWatch {
 public:
  ModelWatch(std::span<const std::string> names, Observer& observer);

  /// Warns at once of a constant RSM, and of mostly identical rows: of each, once per model.
  /// It passes over a model that skips the bucket, or has too few of the words.
  void see(const Method& method, const Samples& bucket, const Outcome& outcome);

  /// Tells the counts of zero vectors and of constant RSMs.
  void report() const;

 private:
  struct ModelSigns {
    std::string name;
    std::size_t samples = 0;
    std::size_t words = 0;
    std::size_t zero_rows = 0;
    std::size_t constant_rsms = 0;
    bool mostly_identical = false;
  };

  Observer& observer_;
  std::vector<ModelSigns> models_;
};

}  // namespace rsa
