// libFuzzer's entry points. It leaves an option that starts with two dashes to us.

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <iostream>
#include <string>

#include "fuzz/targets.hpp"

namespace {

const rsa::fuzz::Target* chosen = nullptr;

}  // namespace

extern "C" int LLVMFuzzerInitialize(const int* count, char*** arguments) {
  std::string usage = "choose one of";
  for (const rsa::fuzz::Target& target : rsa::fuzz::targets()) {
    const std::string option = std::string("--").append(target.name);
    if (std::count(*arguments, *arguments + *count, option) > 0) chosen = &target;
    usage.append(" ").append(option);
  }
  if (chosen != nullptr) return 0;
  std::cerr << usage << '\n';
  std::_Exit(2);
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  chosen->accepts({reinterpret_cast<const char*>(data), size});
  return 0;
}
