#include "cli/command_line.hpp"

#include <fmt/format.h>

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>
#include <algorithm>
#include <sstream>

#include "base/input_error.hpp"
#include "base/wording.hpp"
#include "cli/config.hpp"
#include "cli/console.hpp"
#include "cli/package_commands.hpp"
#include "cli/version.hpp"

namespace rsa::cli {
namespace {

constexpr std::size_t kHelpColumn = 28;
constexpr std::size_t kHelpWidth = 80;

std::string wrap(const std::string& text, std::size_t width) {
  std::istringstream words(text);
  std::string wrapped;
  std::size_t line_start = 0;
  for (std::string word; words >> word; wrapped += word) {
    if (wrapped.empty()) continue;
    const bool fits = wrapped.size() - line_start + 1 + word.size() <= width;
    wrapped += fits ? ' ' : '\n';
    if (!fits) line_start = wrapped.size();
  }
  return wrapped;
}

// Shows an option's value by name alone, without CLI11's marks for types and repetition.
class PlainFormatter : public CLI::Formatter {
 public:
  PlainFormatter() { column_width(kHelpColumn); }

  std::string make_option_opts(const CLI::Option* option) const override {
    return option->get_expected_min() == 0 ? "" : " " + option->get_type_name();
  }
};

// CLI11 only collects the values. The bindings read them, as they do those of a configuration.
void declare(CLI::App& app, const Usage& usage) {
  app.description(wrap(usage.summary, kHelpWidth) + "\n" +
                  (usage.terms.empty() ? "" : "\n" + text_table("ll", usage.terms) + "\n"));
  app.allow_extras();
  for (const auto& [name, value, binding, help] : usage.options) {
    const std::string text = wrap(
        binding.initial.empty() ? help : fmt::format("{} (default: {})", help, binding.initial),
        kHelpWidth - kHelpColumn);
    CLI::Option* option = binding.count == Binding::Count::flag
                              ? app.add_flag(name)
                              : app.add_option(name)->type_name(value);
    option->description(text)->take_all();
    if (binding.count == Binding::Count::many) option->expected(1, -1)->allow_extra_args();
    option->trigger_on_parse(binding.replaces);  // Which clears its values each time.
  }
}

std::string footer(std::span<const Usage> usages, const Usage& chosen) {
  if (!chosen.name.empty()) return chosen.footer;
  std::vector<std::string> cells;
  for (const Usage& usage : usages.subspan(1))
    cells.insert(cells.end(), {usage.name, usage.summary});
  return fmt::format("Other commands (rsa-gpu COMMAND --help):\n{}\n\n{}", text_table("ll", cells),
                     chosen.footer);
}

std::string help_hint(const std::string& command) {
  return fmt::format("rsa-gpu {}{}--help lists the options", command, command.empty() ? "" : " ");
}

void refuse_extras(const CLI::App& app, std::span<const Usage> usages, const Usage& chosen) {
  const std::vector<std::string> extras = app.remaining(true);
  const auto extra = std::ranges::find_if(extras, [](const auto& text) { return text != "--"; });
  if (extra == extras.end()) return;
  const bool is_option = extra->starts_with('-');
  std::vector<std::string> known;
  if (is_option) {
    for (const Option& option : chosen.options) known.push_back(option.name);
  } else if (chosen.name.empty()) {
    for (const Usage& usage : usages.subspan(1)) known.push_back(usage.name);
  }
  const std::string typed = is_option ? extra->substr(0, extra->find('=')) : *extra;
  throw input_error(
      fmt::format("{} {}", is_option ? "unknown option" : "unexpected argument", in_quotes(typed)),
      did_you_mean(typed, known) + help_hint(chosen.name));
}

void set_options(const CLI::App& app, const Usage& usage) {
  std::vector<std::string> given;
  std::filesystem::path config;
  for (const Option& option : usage.options) {
    const std::vector<std::string>& values = app.get_option(option.name)->results();
    if (values.empty()) continue;
    given.push_back(option.name);
    if (option.name == kConfigOption) config = values.back();
    try {
      for (const std::string& value : values) {
        // CLI11 takes the next option as the value in `--out $UNSET --force`.
        if (value.starts_with("--")) throw input_error("its value is missing before " + value, "");
        option.binding.set(value);
      }
    } catch (const InputError& error) {
      throw InputError(fmt::format("{}: {}", option.name, error.what()));
    }
  }
  if (!config.empty()) apply_config(config, usage.options, given);
}

std::string shell_quoted(const std::string& argument) {
  const auto is_plain = [](unsigned char c) {
    return std::isalnum(c) != 0 || c >= 0x80 ||
           std::string_view("%+,-./:=@_").find(static_cast<char>(c)) != std::string_view::npos;
  };
  if (!argument.empty() && std::ranges::all_of(argument, is_plain)) return argument;
  std::string quoted = "'";
  for (const char c : argument) quoted += c == '\'' ? std::string("'\\''") : std::string(1, c);
  return quoted + "'";
}

}  // namespace

void run_command_line(std::span<const std::unique_ptr<Command>> commands,
                      std::span<const std::string> arguments) {
  std::vector<Usage> usages;
  for (const auto& command : commands) usages.push_back(command->usage());
  for (const auto& [name, summary] : kPackageCommands) {
    usages.push_back({std::string(name), fmt::format("{} (in Python)", summary), {}});
  }
  // A subcommand comes first, so that a file may share its name.
  std::size_t chosen = 0;
  for (std::size_t i = 1; i < usages.size(); ++i) {
    if (!arguments.empty() && arguments.front() == usages[i].name) chosen = i;
  }
  if (chosen >= commands.size()) hand_to_package(arguments);
  const Usage& usage = usages[chosen];

  CLI::App app("", chosen == 0 ? "rsa-gpu" : "rsa-gpu " + usage.name);
  app.formatter(std::make_shared<PlainFormatter>());
  app.set_help_flag("-h,--help", "Print this help");
  app.set_version_flag("--version", version_line(), "Print the version");
  app.footer(footer(usages, usage));
  declare(app, usage);
  try {
    app.parse(
        std::vector<std::string>(arguments.rbegin(), arguments.rend() - (chosen > 0 ? 1 : 0)));
  } catch (const CLI::CallForHelp&) {
    return print(app.help());
  } catch (const CLI::CallForVersion& request) {
    return print(fmt::format("{}\n", request.what()));
  } catch (const CLI::ParseError& error) {
    throw input_error(error.what(), help_hint(usage.name));
  }
  refuse_extras(app, usages, usage);
  set_options(app, usage);

  std::string command_line = "rsa-gpu";
  for (const std::string& argument : arguments) command_line += " " + shell_quoted(argument);
  commands[chosen]->run(command_line);
}

}  // namespace rsa::cli
