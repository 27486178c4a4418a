#pragma once

#include <string>
#include <string_view>

namespace rsa {

/// True for well-formed UTF-8 without a NUL, which is what a result file can store.
bool is_valid_utf8(std::string_view text);

/// Lower case by Unicode's rules, as Python's str.lower() gives it. Invalid bytes are kept.
std::string lowercase(std::string_view text);

/// `text` with control characters and invalid bytes written as \xNN.
std::string printable(std::string_view text);

}  // namespace rsa
