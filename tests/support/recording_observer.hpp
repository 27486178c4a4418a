#pragma once

#include <cstddef>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "rsa/observer.hpp"

namespace rsa::test {

struct RecordingObserver : Observer {
  void note(std::string_view text) override { notes.append(text) += '\n'; }
  void warning(std::string_view text) override { warnings.emplace_back(text); }
  void progress(std::string_view stage, std::size_t done, std::size_t /*total*/) override {
    steps[std::string(stage)].push_back(done);
  }
  void timings(std::string_view table) override { times = table; }

  std::string notes;
  std::vector<std::string> warnings;
  std::map<std::string, std::vector<std::size_t>> steps;
  std::string times;
};

}  // namespace rsa::test
