#include "cli/package_commands.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <cerrno>
#include <system_error>
#include <vector>

#include "base/input_error.hpp"

namespace rsa::cli {

void hand_to_package(std::span<const std::string> arguments) {
  // The package calls its command rsa-gpu too, but that name may lead back here.
  std::vector<std::string> line = {"rsa-gpu-python"};
  line.insert(line.end(), arguments.begin(), arguments.end());
  std::vector<char*> argv;
  argv.reserve(line.size() + 1);
  for (std::string& argument : line) argv.push_back(argument.data());
  argv.push_back(nullptr);
  execvp(argv.front(), argv.data());
  const std::string reason = std::generic_category().message(errno);
  throw input_error(
      fmt::format("{} is part of the Python package, whose {} cannot be run: {}", line[1], line[0],
                  reason),
      fmt::format("activate the environment that has the package, or in the source folder run:\n"
                  "scripts/build-wheel && pip install \"$(echo dist/*.whl)[{}]\"",
                  line[1]));
}

}  // namespace rsa::cli
