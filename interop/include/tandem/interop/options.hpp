#pragma once

#include <chrono>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include <tandem/compute/device.hpp>
#include <tandem/interop/transport.hpp>

namespace tandem {

/// How transports are tried. That happens in a child process, since a driver may crash or hang.
struct ProbeOptions {
  /// The program tandem-probe. By default it is looked for beside the executable, where it was built or
  /// installed, and in PATH. Without it, only host-copy is used.
  std::filesystem::path program;
  /// Where verdicts are kept; by default in the cache folder.
  std::filesystem::path cache_directory;
  /// Ignores cached verdicts.
  bool reprobe = false;
  /// How long all probing may take.
  std::chrono::milliseconds deadline{12'000};
  /// How long any one sharing call may take in the probe.
  std::chrono::milliseconds patience{4'000};
};

/// Tuning for the transport host-copy.
struct HostCopyOptions {
  /// Larger objects travel in pieces of this size, three at a time, each with host memory of its own.
  Bytes piece = 16 * mib;
  /// How many threads copy a large piece; 0 for half of the processors, at most 8.
  unsigned threads = 0;
};

/// How to open a Bridge.
struct BridgeOptions {
  /// Options for the Bridge's Device. If they name no device, the one on GL's card is preferred to the best.
  DeviceOptions device;
  /// An OpenCL context of the caller's, to use in place of a new one. It can use gl-sharing only if it was
  /// created for the current GL context.
  std::optional<AdoptedContext> context;
  /// The transport to use. By default it is the first that works.
  std::optional<TransportKind> transport;
  /// How transports are tried.
  ProbeOptions probe;
  /// Tuning for host-copy.
  HostCopyOptions host_copy;
  /// The workarounds to switch off, by their names in docs/drivers.md.
  std::vector<std::string> disabled_workarounds;
};

}  // namespace tandem
