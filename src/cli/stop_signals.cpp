#include "cli/stop_signals.hpp"

#include <unistd.h>

#include <array>
#include <atomic>
#include <csignal>
#include <string_view>

namespace rsa::cli {
namespace {

constexpr std::array kStopSignals = {SIGINT, SIGTERM, SIGHUP};

// Time for the journal to reach the disk. Indexing one large model cannot be broken off so soon.
constexpr unsigned kSecondsOfGrace = 2;

std::atomic<int> first_signal = 0;

void handle(int signal, void (*handler)(int)) {
  struct sigaction action {};
  action.sa_handler = handler;
  action.sa_flags = SA_RESTART | SA_NODEFER;
  sigaction(signal, &action, nullptr);
}

bool is_ignored(int signal) {
  struct sigaction action {};
  return sigaction(signal, nullptr, &action) == 0 && action.sa_handler == SIG_IGN;
}

void stop_now(int /*signal*/) {
  constexpr std::string_view kMessage = "\nrsa-gpu: stopped; run the same command again to go on\n";
  [[maybe_unused]] const auto written = write(STDERR_FILENO, kMessage.data(), kMessage.size());
  StopSignals::end_process();
}

void ask_for_stop(int signal) {
  int none = 0;
  if (!first_signal.compare_exchange_strong(none, signal)) stop_now(signal);
  handle(SIGALRM, stop_now);
  alarm(kSecondsOfGrace);
}

void handle_stop_signals(void (*handler)(int)) {
  for (const int signal : kStopSignals) {
    if (!is_ignored(signal)) handle(signal, handler);
  }
}

}  // namespace

StopSignals::StopSignals() { handle_stop_signals(ask_for_stop); }

StopSignals::~StopSignals() {
  handle_stop_signals(SIG_DFL);
  if (received()) alarm(0);
}

bool StopSignals::received() { return first_signal != 0; }

void StopSignals::end_process() {
  handle(first_signal, SIG_DFL);
  raise(first_signal);
  _exit(128 + first_signal);  // The first process of a container outlives such a signal.
}

}  // namespace rsa::cli
