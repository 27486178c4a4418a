#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "rsa/matrix_model.hpp"
#include "rsa/study.hpp"

namespace rsa {

/// Each field is as that of StudyOptions. Set fields by name: later releases add more.
struct CompareOptions {
  std::vector<std::string> measures = {};
  std::size_t neighbours = 10;
  std::size_t permutations = 0;
  std::uint64_t seed = 0;  ///< Of the permutations and the bootstrap.
  bool per_word = false;
  std::string control = {};  ///< A model's name, or empty for none.
  bool whole = false;        ///< In tiles and to within 1e-4, which more than 32,000 rows need.
  std::size_t bootstrap = 0;
  std::string target = {};  ///< A group's name, a model's, or empty for none.

  std::string device = "auto";
  std::optional<std::size_t> threads = {};
  std::optional<std::size_t> memory = {};
};

/// Compares two or more matrices that have equally many rows, matched by position. Reads no file of
/// data and writes none. The result has one bucket, "all", with one sample, so Spearman's rho of
/// models a and b is `buckets[0].spearman[a * models.size() + b]`. It lists no inputs.
///
/// Words only label the rows, and the models that have any must have the same. Throws InputError,
/// as on a number that is not finite, or RunError.
RSA_EXPORT Result compare(std::span<const MatrixModel> models, const CompareOptions& options,
                          Observer& observer);

}  // namespace rsa
