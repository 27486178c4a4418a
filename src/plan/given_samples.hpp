#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "plan/vocabulary.hpp"
#include "rsa/observer.hpp"
#include "rsa/result.hpp"
#include "tables/sample_file.hpp"

namespace rsa {

/// A bucket whose samples a file lists: one or more, all of one size.
struct GivenBucket {
  std::string name;
  std::filesystem::path file;
  std::vector<GivenSample> samples;
};

/// The samples as words of the vocabulary, in the file's order. Warns of a word that is twice in
/// one sample. Throws InputError, naming the models, if a word is not shared.
Samples match_samples(const GivenBucket& given, const Vocabulary& vocabulary, Observer& observer);

}  // namespace rsa
