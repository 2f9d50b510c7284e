#pragma once

#include <gtest/gtest.h>

#include <chrono>
#include <functional>
#include <thread>

#include <tandem/core/detail/child_process.hpp>
#include <tandem/core/paths.hpp>

namespace tandem::test {

/// How a program ended, and what it wrote.
struct Outcome {
  int status = 0;
  std::string output;
  std::string errors;
};

inline Outcome finish(ChildProcess& child) {
  const ExitStatus status = child.wait();
  return {status.signal != 0 ? -status.signal : status.code, child.output(), child.errors()};
}

inline Outcome run_to_end(const ChildOptions& options) {
  ChildProcess child(options);
  return finish(child);
}

inline std::filesystem::path sample_path(const std::string& name) {
  return executable_directory() / ("tandem-" + name);
}

/// Whether `condition` comes true before a deadline that only a hang would reach.
inline bool eventually(const std::function<bool()>& condition) {
  const auto deadline = std::chrono::steady_clock::now() + std::chrono::seconds(90);
  while (!condition()) {
    if (std::chrono::steady_clock::now() > deadline) return false;
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
  }
  return true;
}

}  // namespace tandem::test
