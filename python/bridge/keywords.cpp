#include "bridge/keywords.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <stdexcept>

#include "base/input_error.hpp"
#include "base/option_name.hpp"
#include "cli/config.hpp"
#include "io/numbers.hpp"

namespace rsa::python {
namespace {

std::string literal(std::string_view value) {
  if (value == "true" || value == "false") return value == "true" ? "True" : "False";
  if (whole_number(value) || value.starts_with('\'')) return std::string(value);
  return fmt::format("{:?}", value);
}

}  // namespace

std::string spell_as_keyword(std::string_view name, std::string_view value) {
  if (value.empty()) return std::string(name);
  std::string spelled = literal(value);
  if (name != "buckets") return fmt::format("{}={}", name, spelled);
  for (std::size_t at = 0; (at = spelled.find(' ', at)) != std::string::npos; at += 4) {
    spelled.replace(at, 1, "\", \"");
  }
  return fmt::format("{}=[{}]", name, spelled);
}

void set_keywords(const Message& keywords, std::span<const cli::Option> options) {
  std::vector<std::string> given;
  for (const auto& [name, values] : keywords.items()) {
    given.push_back(spell_as_flag(name, {}));
    const auto option = std::ranges::find_if(options, [&](const cli::Option& known) {
      return known.name == given.back() || known.name == name;  // Or an argument by position.
    });
    if (option == options.end()) throw std::logic_error("no option is called " + name);
    try {
      const bool takes_list =
          option->binding.count == cli::Binding::Count::many || option->value.ends_with(",...");
      if (values.size() != 1 && !takes_list) {
        throw input_error("it takes one value, not a list", "");
      }
      for (const Message& value : values) option->binding.set(text_in(value));
    } catch (const InputError& error) {
      throw InputError(fmt::format("{}: {}", name, error.what()));
    }
  }
  if (keywords.contains("config")) {
    cli::apply_config(text_in(keywords["config"].front()), options, given);
  }
}

std::string call_text(std::string_view function, const Message& keywords) {
  std::vector<std::string> arguments;
  for (const auto& [name, values] : keywords.items()) {
    std::vector<std::string> items;
    for (const Message& value : values) items.push_back(literal(text_in(value)));
    const std::string listed = fmt::format("{}", fmt::join(items, ", "));
    if (name == "quiet") continue;
    arguments.push_back(name + '=' + (items.size() == 1 ? listed : '[' + listed + ']'));
  }
  return fmt::format("rsa_gpu.{}({})", function, fmt::join(arguments, ", "));
}

}  // namespace rsa::python
