#pragma once

#include <algorithm>

#include <tandem/compute/device_info.hpp>

#include "budget/host_limits.hpp"

/// Rules for a device that shares the host's memory with the host tier and with other programs.
namespace tandem::detail {

inline bool is_integrated_gpu(const DeviceInfo& info) {
  return info.shares_host_memory && info.kind != DeviceKind::cpu;
}

/// How much of the host's memory is left free for the rest of this process and the system.
inline Bytes host_headroom(Bytes total) { return std::min(total / 4, 2 * gib); }

/// The most host memory that a tier takes under an automatic budget.
inline Bytes automatic_share(const HostLimits& limits) { return limits.available / 2; }

}  // namespace tandem::detail
