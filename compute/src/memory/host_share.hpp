#pragma once

#include <algorithm>

#include <tandem/compute/device_info.hpp>

#include "memory/host_limits.hpp"

/// How a device that uses the host's memory shares it with the host tier, and with other programs.
namespace tandem::detail {

inline bool is_integrated_gpu(const DeviceInfo& info) {
  return info.shares_host_memory && info.kind != DeviceKind::cpu;
}

/// What is left free of memory that the rest of this process and the system draw on too.
inline Bytes host_headroom(Bytes total) { return std::min(total / 4, 2 * gib); }

/// The most of the host's memory that a tier takes unasked.
inline Bytes automatic_share(const HostLimits& limits) { return limits.available / 2; }

}  // namespace tandem::detail
