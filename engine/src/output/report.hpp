#pragma once

#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include <tandem/interop/bridge.hpp>

#include "output/frame_statistics.hpp"

namespace tandem::engine {

/// What was on the device at one moment.
struct LedgerSnapshot {
  MemoryStats memory;
  std::vector<BufferInfo> buffers;
};

/// The JSON of `--report`: what `ledger` holds, with the counters as they are now. Without a bridge, its
/// transport is "none".
std::string make_report(const FrameStatistics& frames, const Bridge* bridge, const LedgerSnapshot& ledger,
                        const std::optional<std::string>& failure,
                        std::span<const std::filesystem::path> partial_files);

}  // namespace tandem::engine
