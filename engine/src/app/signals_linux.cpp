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

void ask_to_stop(int number) {
  int none = 0;
  received_signal.compare_exchange_strong(none, number);
}

void on_stop_signal(int number) {
  timespec now{};
  clock_gettime(CLOCK_MONOTONIC, &now);
  const long now_ms = now.tv_sec * 1000 + now.tv_nsec / 1'000'000;
  // Tools such as timeout send one signal twice, to the process and to its group. That is not impatience.
  constexpr long echo_ms = 500;
  long first_ms = 0;
  if (received_at_ms.compare_exchange_strong(first_ms, now_ms)) {
    ask_to_stop(number);
  } else if (now_ms - first_ms > echo_ms) {
    _exit(128 + number);
  }
}

struct sigaction action_of(int number) {
  struct sigaction action{};
  sigaction(number, nullptr, &action);
  return action;
}

void handle_signal(int number, void (*handler)(int)) {
  struct sigaction action{};
  action.sa_handler = handler;
  action.sa_flags = SA_RESTART;
  sigaction(number, &action, nullptr);
}

void handle_stop_signals(void (*handler)(int)) {
  handle_signal(SIGINT, handler);
  handle_signal(SIGTERM, handler);
  handle_signal(SIGXFSZ, handler == SIG_DFL ? SIG_DFL : SIG_IGN);
}

}  // namespace

StopSignals::StopSignals() {
  received_signal = 0;
  received_at_ms = 0;
  handle_stop_signals(on_stop_signal);
  for (const int number : {SIGHUP, SIGPIPE}) {
    if (action_of(number).sa_handler != SIG_DFL) continue;
    hang_ups_.push_back(number);
    handle_signal(number, ask_to_stop);
  }
}

StopSignals::~StopSignals() {
  handle_stop_signals(SIG_DFL);
  for (const int number : hang_ups_) handle_signal(number, SIG_DFL);
}

int StopSignals::poll() const {
  handle_stop_signals(on_stop_signal);
  // The handlers of LLVM, which drivers compile with, serve once. Any other is the program's own, and stays.
  for (const int number : hang_ups_) {
    if ((action_of(number).sa_flags & SA_RESETHAND) != 0) handle_signal(number, ask_to_stop);
  }
  return received_signal;
}

}  // namespace tandem::engine
