#include "app/exit_watch.hpp"

#include <unistd.h>

#include <cstdlib>
#include <utility>

namespace tandem::engine {
namespace {

void finish_at_exit(int status, void* finish) {
  // glibc lets a handler exit again: the other handlers still run, and the last status counts.
  if (const int other = (*static_cast<std::function<int(std::optional<int>)>*>(finish))(status);
      other != status)
    std::exit(other);
}

// `exit` first destroys the calling thread's thread-local objects, and then runs the exit handlers, the
// newest first. A handler that this destructor registers therefore runs before those of the drivers.
struct ExitHook {
  ~ExitHook() {
    // A forked child must leave its parent's files alone.
    if (finish != nullptr && getpid() == process) on_exit(finish_at_exit, finish);
  }

  std::function<int(std::optional<int>)>* finish = nullptr;
  pid_t process = 0;
};

thread_local ExitHook exit_hook;

}  // namespace

ExitWatch::ExitWatch(std::function<int(std::optional<int>)> finish) : finish_(std::move(finish)) {
  exit_hook.finish = &finish_;
  exit_hook.process = getpid();
}

ExitWatch::~ExitWatch() { exit_hook.finish = nullptr; }

}  // namespace tandem::engine
