#pragma once

#include <cstddef>
#include <filesystem>
#include <string>
#include <vector>

namespace rsa {

struct GivenSample {
  std::size_t line = 0;  ///< Where it starts in the file, from 1.
  std::vector<std::string> words;
};

/// Reads one sample a line, all of one length, keeping the order. Throws InputError.
std::vector<GivenSample> read_sample_file(const std::filesystem::path& file);

}  // namespace rsa
