#include "models/formats/formats.hpp"
#include "models/io/gzip.hpp"
#include "models/model.hpp"

namespace rsa {

std::unique_ptr<Model> open_model(const ModelSource& source, const ReadOptions& options) {
  using namespace models;
  auto bytes = std::make_shared<Source>(source.path);
  if (bytes->head(2) == "\x1f\x8b") bytes = gunzip(bytes);
  const std::string head = bytes->head(16 << 10);
  const auto read = is_npy(head)               ? read_npy
                    : is_word2vec_binary(head) ? read_word2vec_binary
                                               : read_text;
  return make_model(*bytes, read(bytes, {source, options}));
}

}  // namespace rsa
