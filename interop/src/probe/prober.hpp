#pragma once

#include <span>

#include <tandem/interop/detail/workarounds.hpp>
#include <tandem/interop/options.hpp>

#include "probe/verdict_cache.hpp"

namespace tandem::detail {

/// Finds out which transports work with the current GL context, from the cache or by running tandem-probe. So
/// this process makes no call that might crash or hang. All its probing shares one deadline, counted from its
/// construction.
class Prober {
 public:
  Prober(ProbeOptions options, gl::ContextInfo gl, WorkaroundSet workarounds);

  /// Chooses the device on GL's card, by its UUID or, if `may_probe`, by clGetGLContextInfoKHR in a child. If
  /// neither tells, it chooses the best device.
  DeviceInfo pair(std::span<const DeviceInfo> devices, bool may_probe);

  /// Returns the verdict on a transport, cached or new. A good verdict is removed from the cache until
  /// `confirm` stores it again, so if the program crashes while it checks the transport, the next start
  /// probes afresh.
  CacheRecord judge(TransportKind transport, const DeviceInfo& device);
  /// Stores a verdict in the cache, unless it is provisional.
  void confirm(const CacheRecord& record) const;

 private:
  struct Run;

  ProbeJob job() const;
  std::string key(std::string_view subject, std::span<const DeviceInfo> devices) const;
  std::optional<CacheRecord> cached(const std::string& key) const;
  Run run(const ProbeJob& job) const;
  Verdict probe(TransportKind transport, const DeviceInfo& device) const;

  ProbeOptions options_;
  gl::ContextInfo gl_;
  WorkaroundSet workarounds_;
  VerdictCache cache_;
  std::chrono::steady_clock::time_point deadline_;
};

/// What a user might do about a failed verdict.
std::string advice_for(const Verdict& verdict, const DeviceInfo& device, const gl::ContextInfo& gl);

/// Whether the device and the GL context draw on the same memory, as far as can be told without sharing.
bool seem_one_card(const DeviceInfo& device, const gl::ContextInfo& gl);

}  // namespace tandem::detail
