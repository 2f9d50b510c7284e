#include "app/signals.hpp"

#include <atomic>
#include <csignal>

#include <tandem/core/detail/windows_api.hpp>

namespace tandem::engine {
namespace {

// A console's handler can reach only global variables.
std::atomic<int> received_signal{0};

// Windows runs this on a new thread.
BOOL WINAPI on_console_event(DWORD event) {
  const bool is_key = event == CTRL_C_EVENT || event == CTRL_BREAK_EVENT;
  int earlier = 0;
  received_signal.compare_exchange_strong(earlier, is_key ? SIGINT : hang_up_signal);
  if (is_key && earlier == SIGINT) TerminateProcess(GetCurrentProcess(), 128 + SIGINT);
  // When the console closes, the process is ended as soon as this returns, and otherwise after five seconds.
  if (!is_key) Sleep(INFINITE);
  return TRUE;
}

}  // namespace

// Handlers form a list, so the program's own stay in it, and none needs to be restored.
struct StopSignals::State {};

StopSignals::StopSignals() {
  received_signal = 0;
  SetConsoleCtrlHandler(on_console_event, TRUE);
}

StopSignals::~StopSignals() { SetConsoleCtrlHandler(on_console_event, FALSE); }

void StopSignals::note_own_handlers() const {}

int StopSignals::poll() const { return received_signal; }

}  // namespace tandem::engine
