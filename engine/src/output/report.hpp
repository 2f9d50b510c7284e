#pragma once

#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include <tandem/compute/stream.hpp>
#include <tandem/interop/bridge.hpp>

#include "output/frame_statistics.hpp"

namespace tandem::engine {

/// What was on the device at one moment.
struct LedgerSnapshot {
  MemoryStats memory;
  std::vector<BufferInfo> buffers;
  std::vector<StreamStats> streams;
};

/// Returns the JSON for `--report`. The memory held comes from `ledger`, and the counters from the device as
/// it is now. Without a bridge, the transport is "none".
std::string make_report(const FrameStatistics& frames, const Bridge* bridge, const LedgerSnapshot& ledger,
                        const std::optional<std::string>& failure,
                        std::span<const std::filesystem::path> partial_files);

}  // namespace tandem::engine
