#pragma once

#include <chrono>
#include <optional>
#include <string>

#include "results.hpp"

namespace tandem::self_test {

struct SupervisorOptions {
  bool headless = false;
  std::string device;
  /// By default, every transport that passes the probe.
  std::optional<TransportKind> transport;
  /// How long a child may be silent before it counts as hung.
  std::chrono::seconds patience{30};
};

/// Runs the probe, and then each stage for each usable transport. This process itself never calls a driver.
Report supervise(const SupervisorOptions& options);

}  // namespace tandem::self_test
