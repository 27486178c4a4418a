#pragma once

#include <sys/wait.h>

#include "support/study_files.hpp"

namespace rsa::test {

/// Runs the real program through the shell, in a folder with two small models.
class Program : public testing::Test {
 protected:
  Program() { write_models(folder, related_models(2, 300)); }

  int shell(const std::string& command) {
    const TempFolder logs;
    const std::string line =
        fmt::format("cd '{0}' && export RSA='{1}' && ({2}) </dev/null >'{3}/out' 2>'{3}/err'",
                    folder.path().string(), RSA_PROGRAM, command, logs.path().string());
    // NOLINTNEXTLINE(concurrency-mt-unsafe,bugprone-command-processor): one thread, own commands
    const int status = std::system(line.c_str());
    out = contents(logs.path() / "out");
    err = contents(logs.path() / "err");
    return WEXITSTATUS(status);
  }

  int run(const std::string& arguments) { return shell("\"$RSA\" " + arguments); }

  void expect_refusal(const std::string& arguments, const char* message) {
    EXPECT_EQ(run(arguments), 2) << arguments;
    EXPECT_THAT(err, Mentions("rsa-gpu: error: ", message)) << arguments;
    EXPECT_FALSE(std::filesystem::exists(result)) << arguments;
  }

  TempFolder folder;
  std::filesystem::path result = folder.path() / "rsa.h5";
  std::string small = "--models list.txt --device cpu --samples 2 --sample-size 50 ";
  std::string out;
  std::string err;
};

}  // namespace rsa::test
