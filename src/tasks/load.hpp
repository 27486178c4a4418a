#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <variant>
#include <vector>

#include "formats/models/open_model.hpp"
#include "rsa/observer.hpp"

namespace rsa {

/// A model's words, and their rows alone.
struct LoadedModel {
  std::vector<std::string> words;
  std::size_t columns = 0;
  /// Row by row; of a sparse model, those that are not zero.
  std::variant<std::vector<float>, std::vector<double>> numbers;
  /// Of a sparse model, as in CSR. Otherwise both are empty.
  std::vector<std::int64_t> row_starts;
  std::vector<std::int32_t> number_columns;
};

/// A given matrix comes as a whole square, with the sign that its file has. Throws InputError.
LoadedModel load_model(const ModelSource& source, const ReadOptions& reading, Observer& observer);

/// Likewise for some selected rows of an open model, which may repeat.
LoadedModel load_rows(const Model& model, std::span<const Row> rows, Geometry geometry,
                      Observer& observer);

}  // namespace rsa
