#pragma once

// What the overlay and the frame loop need of a Device in order to show and tune a run.

#include <functional>
#include <string>

#include <tandem/compute/detail/use_log.hpp>
#include <tandem/compute/device.hpp>

namespace tandem::detail {

/// What decides whether a frame can run at all.
struct HardLimit {
  /// The size that the budget never passes, even to reach the floor.
  Bytes bytes = 0;
  /// What cannot be evicted.
  Bytes fixed = 0;
  /// The largest working set of the frame in progress.
  Bytes working_set = 0;
};
HardLimit hard_limit_of(const Device& device);

/// Sets the priority of a row of `Device::buffers`. It does nothing for a reservation or a buffer that is
/// gone.
void set_priority(Device& device, BufferId id, Priority priority);

/// Returns the log of uses so far. If there is none, one is begun with the next frame.
const UseLog& log_uses(Device& device);
/// Ends that log, and returns it.
UseLog take_use_log(Device& device);

/// Has `observer` called some thirty times a second, with the name of the program, while the Device waits for
/// a build that takes more than a moment. It runs on the Device's thread, may reserve memory, and must not
/// throw. An empty function ends that.
void observe_builds(Device& device, std::function<void(const std::string& program)> observer);

}  // namespace tandem::detail
