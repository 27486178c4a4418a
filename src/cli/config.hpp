#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <string_view>

#include "cli/option.hpp"

namespace rsa::cli {

inline constexpr std::string_view kConfigOption = "--config";

/// Sets options from a TOML file whose keys are their names without the dashes, except for those
/// named in `overridden`. Relative paths start at the file's folder. Throws InputError.
void apply_config(const std::filesystem::path& file, std::span<const Option> options,
                  std::span<const std::string> overridden);

}  // namespace rsa::cli
