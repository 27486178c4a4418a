#include <fmt/core.h>

#include "core/input_error.hpp"
#include "models/formats/formats.hpp"
#include "models/formats/npy_header.hpp"
#include "models/formats/vocabulary.hpp"
#include "models/limits.hpp"
#include "models/vectors/dense.hpp"

namespace rsa::models {

Index read_npy(const SourcePtr& source, const Request& request) {
  Reader reader(*source);
  const NpyHeader header = read_npy_header(reader);
  const NumberType type = number_type(header, source->name());
  if (header.shape.size() != 2) {
    throw input_error(source->name(),
                      fmt::format("the array has {} axes, not 2", header.shape.size()),
                      "save a matrix with one row for each word");
  }
  check_shape(source->name(), header.shape[0], header.shape[1]);
  const DenseMatrix matrix{reader.position(), header.shape[0], header.shape[1], type,
                           header.fortran_order};
  Index index;
  index.format = "NumPy";
  index.fingerprint = survey(reader, matrix);
  reader.skip_rest();
  index.words = read_vocabulary(*source, request, matrix.rows);
  index.vectors = dense_vectors(source, matrix, request.options);
  return index;
}

}  // namespace rsa::models
