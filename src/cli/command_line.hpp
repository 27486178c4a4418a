#pragma once

#include <memory>
#include <span>
#include <string>

#include "cli/command.hpp"

namespace rsa::cli {

/// Sets the options of the command that `arguments` choose, and runs it; or prints the help or the
/// version. The first of `commands` is the main job. One of kPackageCommands takes the process
/// over. Throws InputError on wrong usage.
void run_command_line(std::span<const std::unique_ptr<Command>> commands,
                      std::span<const std::string> arguments);

}  // namespace rsa::cli
