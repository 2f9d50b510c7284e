#pragma once

#include <filesystem>

#include <tandem/core/bytes.hpp>

namespace tandem::detail {

/// The host memory that this process may use, within the limit of each cgroup or job object that it is in.
struct HostLimits {
  Bytes total = 0;
  Bytes available = 0;  ///< What it could take now, counting file caches as free.
};

/// Reads the limits. On Linux they are in /proc and /sys, which lie under `root`.
HostLimits read_host_limits(const std::filesystem::path& root = "/");

}  // namespace tandem::detail
