#pragma once

// Derives the overlay's figures and sentences from the ledger and the journal. Nothing here draws.

#include <array>
#include <deque>
#include <string>

#include <tandem/compute/detail/journal.hpp>
#include <tandem/compute/device_info.hpp>
#include <tandem/compute/memory.hpp>

namespace tandem::engine {

/// A frame's time for each Activity. The rest of its total was spent in the program's own code.
using TimeSplit = std::array<Milliseconds, activity_count>;

/// Returns the host's times, with time spent waiting attributed to what the device was doing meanwhile.
TimeSplit split_frame(const FrameTimes& frame);

inline Milliseconds time_of(const TimeSplit& split, Activity activity) {
  return split.at(static_cast<std::size_t>(activity));
}
/// What `split` leaves of `total`.
Milliseconds program_time(const TimeSplit& split, Milliseconds total);

struct RecentFrames {
  Milliseconds total{};
  TimeSplit split{};
};

/// Returns the mean over about the last second. The first frame is left out, because it includes the
/// program's start-up.
RecentFrames recent_frames(const std::deque<FrameTimes>& frames);

/// Returns a sentence such as "This loop needs 3.1 GiB; the budget is 2 GiB, costing 21 ms a frame."
std::string explain_budget(const MemoryStats& memory, const RecentFrames& recent);

/// Says why the budget is not the one that was asked for. It is empty if it is.
std::string explain_budget_cause(const MemoryStats& memory, const MemoryOptions& asked);

/// Says why evicted data is on the disk. It is empty if none is.
std::string explain_disk(const MemoryStats& memory, const MemoryOptions& asked, const DeviceInfo& device);

/// The least whole number of mebibytes that holds `bytes`, which is how the overlay gives budgets.
constexpr Bytes whole_mib(Bytes bytes) { return (bytes + mib - 1) / mib * mib; }

/// Returns text such as "21 ms" or "0.35 ms".
std::string format_time(Milliseconds time);

}  // namespace tandem::engine
