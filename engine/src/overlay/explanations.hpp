#pragma once

// Derives the overlay's figures and sentences from the ledger and the journal. Nothing here draws.

#include <array>
#include <deque>
#include <string>

#include <tandem/compute/detail/journal.hpp>
#include <tandem/compute/memory.hpp>

namespace tandem::engine {

/// A frame's time for each Activity. The rest of its total was spent in the program's own code.
using TimeSplit = std::array<Milliseconds, activity_count>;

/// Returns the host's times, with time spent waiting attributed to what the device was doing meanwhile.
TimeSplit split_frame(const FrameTimes& frame);

struct RecentFrames {
  Milliseconds total{};
  TimeSplit split{};
};

/// Returns the mean over about the last second. The first frame is left out, because it includes the
/// program's start-up.
RecentFrames recent_frames(const std::deque<FrameTimes>& frames);

/// Returns a sentence such as "This loop needs 3.1 GiB; the budget is 2 GiB, costing 21 ms a frame."
std::string explain_budget(const MemoryStats& memory, const RecentFrames& recent);

/// Returns text such as "21 ms" or "0.35 ms".
std::string format_time(Milliseconds time);

}  // namespace tandem::engine
