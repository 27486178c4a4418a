#pragma once

#include <array>
#include <span>
#include <string>
#include <string_view>

namespace rsa::cli {

/// A command that is written in Python. The package runs main() of its module `_NAME.command`, and
/// its extra NAME brings what that needs.
struct PackageCommand {
  std::string_view name;
  std::string_view summary;
};

inline constexpr std::array kPackageCommands{
    PackageCommand{"embed", "Make a model of each layer of a transformer"},
    PackageCommand{"extrinsic", "Score models by classifiers trained on their vectors"},
    PackageCommand{"train", "Train the paper's static models on a corpus"},
};

/// Replaces this process with the package's command, found on the PATH. `arguments` start with the
/// command's name. Throws InputError if the package is not installed.
[[noreturn]] void hand_to_package(std::span<const std::string> arguments);

}  // namespace rsa::cli
