#pragma once

#include <string>
#include <string_view>

namespace rsa::report {

/// `text` such that HTML and XML show it as it is, in an element or a double-quoted attribute.
std::string escaped(std::string_view text);

/// <tag>text</tag>, with the text escaped.
std::string element(std::string_view tag, std::string_view text);

}  // namespace rsa::report
