#pragma once

#include <chrono>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include <tandem/compute/device.hpp>
#include <tandem/interop/transport.hpp>

namespace tandem {

struct ProbeOptions {
  /// The program tandem-probe. By default it is looked for beside the executable, where it was built or
  /// installed, and in PATH. Without it, only host-copy is used.
  std::filesystem::path program;
  /// Where verdicts are kept; by default in the cache folder.
  std::filesystem::path cache_directory;
  /// Ignores cached verdicts.
  bool reprobe = false;
  /// How long all probing may take, and how long any one sharing call.
  std::chrono::milliseconds deadline{12'000};
  std::chrono::milliseconds patience{4'000};
};

struct HostCopyOptions {
  /// Larger objects travel in pieces of this size, three at a time, each with host memory of its own.
  Bytes piece = 16 * mib;
  /// How many threads copy a large piece; 0 for half of the processors, at most 8.
  unsigned threads = 0;
};

struct BridgeOptions {
  /// With no device named, the one on GL's card is preferred to the best.
  DeviceOptions device;
  /// A context of the caller's. It can use gl-sharing only if it was created for the current GL context.
  std::optional<AdoptedContext> context;
  /// By default, the first that works.
  std::optional<TransportKind> transport;
  ProbeOptions probe;
  HostCopyOptions host_copy;
  /// Names from the table of workarounds in docs/drivers.md.
  std::vector<std::string> disabled_workarounds;
};

}  // namespace tandem
