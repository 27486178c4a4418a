#include "cli/package_commands.hpp"

#include "cli/program.hpp"

namespace rsa::test {
namespace {

TEST_F(Program, HandsPythonsCommandsToThePackage) {
  const auto script = folder.write("rsa-gpu-python", "#!/bin/sh\nprintf '[%s]' \"$@\"\nexit 7\n");
  std::filesystem::permissions(script, std::filesystem::perms::owner_all);
  EXPECT_EQ(shell("PATH=$PWD \"$RSA\" embed 'my model' --help ''"), 7);
  EXPECT_EQ(out, "[embed][my model][--help][]");
}

TEST_F(Program, ListsPythonsCommandsAndSaysHowToInstallThem) {
  for (const auto& [name, summary] : cli::kPackageCommands) {
    ASSERT_EQ(run("--help"), 0);
    EXPECT_THAT(out, Mentions(fmt::format("\n  {} ", name), std::string(summary)));
    EXPECT_EQ(shell(fmt::format("PATH=$PWD \"$RSA\" {} --help", name)), 2);
    EXPECT_THAT(err,
                Mentions("part of the Python package", "pip install", fmt::format("[{}]", name)));
  }
  expect_refusal("embedd", "did you mean 'embed'?");
}

}  // namespace
}  // namespace rsa::test
