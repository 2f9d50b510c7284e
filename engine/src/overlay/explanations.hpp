#pragma once

// What the overlay concludes from the ledger and the journal, apart from how it shows it.

#include <array>
#include <deque>
#include <string>

#include <tandem/compute/detail/journal.hpp>
#include <tandem/compute/memory.hpp>

namespace tandem::engine {

/// A frame's time by Activity. What is left of its total is the program's own.
using TimeSplit = std::array<Milliseconds, activity_count>;

/// The host's times, with waiting put down to what the device was doing meanwhile.
TimeSplit split_frame(const FrameTimes& frame);

struct RecentFrames {
  Milliseconds total{};
  TimeSplit split{};
};

/// The mean over about the last second, leaving out the first frame, which holds the program's start.
RecentFrames recent_frames(const std::deque<FrameTimes>& frames);

/// "This loop needs 3.1 GiB; the budget is 2 GiB, costing 21 ms a frame."
std::string explain_budget(const MemoryStats& memory, const RecentFrames& recent);

/// "21 ms" or "0.35 ms".
std::string format_time(Milliseconds time);

}  // namespace tandem::engine
