#include "app/exit_watch.hpp"

#include <cstdlib>
#include <utility>

namespace tandem::engine {
namespace {

thread_local std::function<int(std::optional<int>)>* finish_of_thread = nullptr;

// A program's exit handlers run on the thread that calls `exit`, and before any DLL is shut down.
void finish_at_exit() {
  if (const auto* const finish = std::exchange(finish_of_thread, nullptr)) (*finish)(std::nullopt);
}

}  // namespace

ExitWatch::ExitWatch(std::function<int(std::optional<int>)> finish) : finish_(std::move(finish)) {
  finish_of_thread = &finish_;
  [[maybe_unused]] static const int registered = std::atexit(finish_at_exit);
}

ExitWatch::~ExitWatch() { finish_of_thread = nullptr; }

}  // namespace tandem::engine
