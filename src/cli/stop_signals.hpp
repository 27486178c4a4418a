#pragma once

namespace rsa::cli {

/// While one lives, SIGINT, SIGTERM and SIGHUP only ask for a stop, unless they were ignored. If
/// that takes over two seconds, or a second signal comes, the signal ends the process after all.
class StopSignals {
 public:
  StopSignals();
  StopSignals(const StopSignals&) = delete;
  StopSignals& operator=(const StopSignals&) = delete;
  ~StopSignals();

  static bool received();

  /// Ends the process by the signal that was received, so that its parent sees why.
  [[noreturn]] static void end_process();
};

}  // namespace rsa::cli
