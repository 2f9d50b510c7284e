#pragma once

#include <chrono>
#include <functional>
#include <thread>

namespace tandem::test {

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
