#pragma once

#include <span>

#include <tandem/interop/detail/workarounds.hpp>
#include <tandem/interop/options.hpp>

#include "probe/verdict_cache.hpp"

namespace tandem::detail {

/// Finds out what works with the current GL context, from the cache or from tandem-probe. This process makes
/// no call that might crash or hang. All that it does shares one deadline, which starts with it.
class Prober {
 public:
  Prober(ProbeOptions options, gl::ContextInfo gl, WorkaroundSet workarounds);

  /// The device on GL's card, by its UUID or, if `may_probe`, the sharing query; failing those, the best.
  DeviceInfo pair(std::span<const DeviceInfo> devices, bool may_probe);

  /// A good verdict comes out of the cache, and returns only through `confirm`. So a start that dies
  /// while it checks one finds none the next time.
  CacheRecord judge(TransportKind transport, const DeviceInfo& device);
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
