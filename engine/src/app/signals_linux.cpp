#include "app/signals.hpp"

#include <unistd.h>

#include <atomic>
#include <csignal>
#include <ctime>

namespace tandem::engine {
namespace {

// Signals belong to the process, so this is the engine's only global state.
std::atomic<int> received_signal{0};
std::atomic<long> received_at_ms{0};

void on_stop_signal(int number) {
  timespec now{};
  clock_gettime(CLOCK_MONOTONIC, &now);
  const long now_ms = now.tv_sec * 1000 + now.tv_nsec / 1'000'000;
  // Tools such as timeout send one signal twice, to the process and to its group. That is not impatience.
  constexpr long echo_ms = 500;
  long first_ms = 0;
  if (received_at_ms.compare_exchange_strong(first_ms, now_ms)) {
    received_signal = number;
  } else if (now_ms - first_ms > echo_ms) {
    _exit(128 + number);
  }
}

void handle_stop_signals(void (*handler)(int)) {
  struct sigaction action{};
  action.sa_handler = handler;
  action.sa_flags = SA_RESTART;
  sigaction(SIGINT, &action, nullptr);
  sigaction(SIGTERM, &action, nullptr);
  std::signal(SIGXFSZ, handler == SIG_DFL ? SIG_DFL : SIG_IGN);
}

}  // namespace

StopSignals::StopSignals() {
  received_signal = 0;
  received_at_ms = 0;
  handle_stop_signals(on_stop_signal);
}

StopSignals::~StopSignals() { handle_stop_signals(SIG_DFL); }

int StopSignals::poll() const {
  handle_stop_signals(on_stop_signal);
  return received_signal;
}

}  // namespace tandem::engine
