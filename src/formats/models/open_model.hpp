#pragma once

#include <cstddef>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "space/geometry.hpp"
#include "space/model.hpp"

namespace rsa {

/// What is done to each dimension, over all of a model's words, before its geometry applies.
enum class Center { none, mean, zscore };

/// Where a model is, as a line of the model list says it. Empty fields were not given.
struct ModelSource {
  std::filesystem::path path;
  std::filesystem::path vocab;
  std::string tensor;
  std::string member;
  Geometry geometry = Geometry::cosine;
  std::string key;      ///< A pattern of the keys to keep, in which {} is the word.
  std::string columns;  ///< FIRST:LAST, by name or from 1.
  bool zeros_are_missing = false;
  std::optional<std::size_t> layer;  ///< Which matrix of a stack of given ones, from 0.
  std::string group;
  Center center = Center::none;
  std::vector<std::string> skipped;  ///< Names of buckets.
  bool is_partial = false;           ///< It may lack words of a study's samples.
};

struct ReadOptions {
  /// Read the rows that are there, where a header names another number.
  bool accept_row_count = false;
  /// Where unnamed temporary files go. Empty means the system's temporary folder.
  std::filesystem::path scratch_folder;
};

/// Recognises the model's format by its content and indexes it. Throws InputError.
std::unique_ptr<Model> open_model(const ModelSource& source, const ReadOptions& options);

/// How many given matrices the source holds, if it is a stack of them. Otherwise it is 0, also for
/// a faulty file, which is left for open_model() to report.
std::size_t stacked_layers(const ModelSource& source);

/// The full names, in natural order, of the matrices that its `tensor` matches as a pattern. Empty
/// if that is no pattern or a matrix's own name. Throws InputError, also if none matches.
std::vector<std::string> matching_tensors(const ModelSource& source);

}  // namespace rsa
