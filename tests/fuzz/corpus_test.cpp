#include <gtest/gtest.h>

#include <filesystem>
#include <string>

#include "fuzz/targets.hpp"
#include "support/files.hpp"

namespace rsa::fuzz {
namespace {

class Corpus : public testing::TestWithParam<Target> {};

TEST_P(Corpus, IsReadOrRefusedWholeAndCut) {
  const Target& target = GetParam();
  std::size_t accepted = 0;
  for (const auto& file :
       std::filesystem::directory_iterator(std::filesystem::path(RSA_CORPUS) / target.name)) {
    const std::string name = file.path().filename();
    SCOPED_TRACE(name);
    const std::string input = test::contents(file);
    const bool sound = !name.starts_with("bad-");
    EXPECT_EQ(target.accepts(input), sound);
    accepted += sound ? 1 : 0;
    for (std::size_t size = 0; size < input.size(); size += input.size() / 24 + 1) {
      EXPECT_NO_THROW(target.accepts(input.substr(0, size))) << "cut to " << size << " bytes";
    }
  }
  EXPECT_GT(accepted, 0);
}

INSTANTIATE_TEST_SUITE_P(, Corpus, testing::ValuesIn(targets().begin(), targets().end()),
                         [](const auto& test) { return std::string(test.param.name); });

}  // namespace

}  // namespace rsa::fuzz
