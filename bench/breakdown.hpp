#pragma once

#include "viewer_rig.hpp"

namespace tandem::bench {

/// Draws frames with a body, and returns their median time.
using FrameTiming = std::function<Milliseconds(const ViewerRig::Body&)>;

/// Finds where the time of a frame goes, for a rig whose timers are available. It adds a row for the mean
/// time of each kernel and GL pass on the device, and of each activity on the host. The host's times overlap
/// the device's.
void add_breakdown(std::vector<Result>& results, ViewerRig& rig, const ViewerRig::Body& body,
                   const FrameTiming& time_frames);
/// The same for frames from a camera at rest.
void add_breakdown(std::vector<Result>& results, ViewerRig& rig, const ViewerRig::Body& body,
                   Repeats repeats);

}  // namespace tandem::bench
