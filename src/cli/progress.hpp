#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace rsa::cli {

struct Progress {
  std::size_t done = 0;
  std::size_t total = 0;
  double seconds = 0;  ///< Since the stage began.
};

/// "0.4 s", "42 s", "3 min 05 s", "2 h 07 min".
std::string duration(double seconds);

/// "comparing samples: 25/100 after 30 s, 1 min 30 s left".
std::string progress_line(std::string_view stage, const Progress& now);

/// The like with a bar, shorter than `columns` so that a terminal does not wrap it.
std::string progress_bar(std::string_view stage, const Progress& now, std::size_t columns);

/// Keeps a log short but alive: a line for each tenth of the work or each ten minutes, and none
/// within ten seconds of the last.
bool is_worth_logging(const Progress& now, const Progress& last_logged);

}  // namespace rsa::cli
