#pragma once

#include <span>
#include <string>
#include <vector>

#include "rsa/matrix.hpp"

namespace rsa {

/// A model in the caller's memory. Neither its matrix nor its words are copied, so both must
/// outlive the call that is given them. Set fields by name.
struct MatrixModel {
  std::string name = {};  ///< Empty: "model1", "model2"... by its place among all the models.
  MatrixView matrix = {};
  std::span<const std::string> words = {};  ///< One for each row. Empty: "0", "1", "2"...
  std::string geometry = "cosine";          ///< As geometry= in a model list.
  std::string group = {};                   ///< As group=. Empty: in none.
  std::string center = "none";              ///< As center=: or "mean", or "zscore".
  std::vector<std::string> skip = {};       ///< As skip=: names of buckets.
  bool partial = false;                     ///< As partial=yes.
};

}  // namespace rsa
