#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include <tandem/compute/memory.hpp>

namespace tandem {

/// What a trace moved to and from the device.
struct ReplayTotals {
  Bytes uploaded = 0;
  Bytes downloaded = 0;
  std::uint64_t evictions = 0;
};

/// Plays a trace of buffer uses through the planner that runs live, with no prefetch and no device. The
/// format is in docs/memory.md. Throws `file_format` or `over_budget` with `name` and the line.
ReplayTotals replay(std::string_view trace, const std::string& name, Policy policy = Policy::forecast);

}  // namespace tandem
