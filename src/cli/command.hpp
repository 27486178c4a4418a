#pragma once

#include <memory>
#include <string>
#include <vector>

#include "cli/option.hpp"

namespace rsa::cli {

/// What --help says of a command.
struct Usage {
  std::string name;  ///< Empty for the main job.
  std::string summary;
  /// If one is "--config", the file that it names sets those that the command line leaves alone.
  std::vector<Option> options;
  std::string footer = {};
  /// Each term that the help uses, and then what it means. They stand before the options.
  std::vector<std::string> terms = {};
};

/// The main job or a subcommand. To add one: give it a file, declare it below, and list it in
/// program.cpp. Only command_line.cpp needs CLI11.
class Command {
 public:
  virtual ~Command() = default;

  /// With options that are bound to this object's members.
  virtual Usage usage() = 0;

  /// Called once the options are set. `command_line` is quoted for a shell, to be recorded.
  virtual void run(const std::string& command_line) = 0;
};

std::unique_ptr<Command> study_command();
std::unique_ptr<Command> merge_command();
std::unique_ptr<Command> inspect_command();
std::unique_ptr<Command> lexicon_command();
std::unique_ptr<Command> count_command();
std::unique_ptr<Command> summary_command();
std::unique_ptr<Command> report_command();
std::unique_ptr<Command> eval_command();
std::unique_ptr<Command> factors_command();

}  // namespace rsa::cli
