#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "rsa/options.hpp"

namespace rsa::cli {

/// Where an option's value goes, and how it is read.
struct Binding {
  enum class Count { flag, one, many };

  /// Takes one value; a flag's is "true" or "false". Throws InputError, without naming the option.
  std::function<void(const std::string&)> set;
  Count count = Count::one;
  /// For a value that holds a path: the value with that path starting at `folder`.
  std::string (*in_folder)(const std::filesystem::path& folder, std::string_view value) = nullptr;
  std::string initial = {};  ///< The default, as --help shows it.
  /// Of one with many values: when it is given again, those replace the earlier ones.
  bool replaces = false;
};

/// An option, which the command line and a configuration file both set through its binding.
struct Option {
  std::string name;   ///< "--name", or a bare name for an argument that goes by position.
  std::string value;  ///< What --help calls the value, such as "FILE".
  Binding binding;
  std::string help;
};

/// Each stores into `target`, which must outlive it, and whose present value is the default.
Binding into(bool& target);
Binding into(std::uint64_t& target);
Binding into(std::optional<std::size_t>& target);
Binding into(std::string& target);
Binding into(std::vector<std::string>& target);
Binding into(std::filesystem::path& target);
Binding into(std::vector<std::filesystem::path>& target);
/// The first of one or more paths, and the rest. As for a single path, the last option counts.
Binding into(std::filesystem::path& first, std::vector<std::filesystem::path>& rest);
/// One value each time that the option is given, so that an argument by position may follow it.
Binding lists_into(std::vector<std::string>& target);
/// From "LOW:HIGH".
Binding into(Range& target);
/// From a size such as "400M", "1.5G" or "8GiB", in powers of 1024.
Binding bytes_into(std::optional<std::size_t>& target);

}  // namespace rsa::cli
