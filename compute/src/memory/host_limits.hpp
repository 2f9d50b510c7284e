#pragma once

#include <filesystem>

#include <tandem/core/bytes.hpp>

namespace tandem::detail {

/// The host's memory as this process may use it: within the limit of each cgroup that it is in.
struct HostLimits {
  Bytes total = 0;
  Bytes available = 0;  ///< What it could take now, counting file caches as free.
};

/// `root` is where /proc and /sys are.
HostLimits read_host_limits(const std::filesystem::path& root = "/");

}  // namespace tandem::detail
