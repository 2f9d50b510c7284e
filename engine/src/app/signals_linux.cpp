#include "app/signals.hpp"

#include <unistd.h>

#include <atomic>
#include <csignal>
#include <ctime>
#include <map>

namespace tandem::engine {
namespace {

// Signal handlers can reach only global variables.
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
  // Tools such as timeout send one signal twice, to the process and to its group. That counts as one.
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

/// LLVM, which OpenCL drivers compile with, installs one-shot handlers for most signals.
bool is_from_llvm(const struct sigaction& action) { return (action.sa_flags & SA_RESETHAND) != 0; }

bool is_hang_up(int number) { return number == SIGHUP || number == SIGPIPE; }

using SignalHandler = void (*)(int);

SignalHandler our_handler(int number) {
  if (number == SIGXFSZ) return SIG_IGN;
  return is_hang_up(number) ? ask_to_stop : on_stop_signal;
}

}  // namespace

struct StopSignals::State {
  void install() const {
    for (const auto& [number, own] : own_actions) {
      if (!is_hang_up(number) || own.sa_handler == SIG_DFL) handle_signal(number, our_handler(number));
    }
  }

  /// What the program itself wants done with each signal.
  std::map<int, struct sigaction> own_actions;
};

StopSignals::StopSignals() : state_(std::make_unique<State>()) {
  received_signal = 0;
  received_at_ms = 0;
  for (const int number : {SIGINT, SIGTERM, SIGXFSZ, SIGHUP, SIGPIPE})
    state_->own_actions[number] = action_of(number);
  state_->install();
}

StopSignals::~StopSignals() {
  note_own_handlers();
  for (const auto& [number, own] : state_->own_actions) sigaction(number, &own, nullptr);
}

void StopSignals::note_own_handlers() const {
  for (auto& [number, own] : state_->own_actions) {
    const struct sigaction current = action_of(number);
    if (current.sa_handler != our_handler(number) && !is_from_llvm(current)) own = current;
  }
}

int StopSignals::poll() const {
  note_own_handlers();
  state_->install();
  return received_signal;
}

}  // namespace tandem::engine
