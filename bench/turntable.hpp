#pragma once

// Times whole frames while the camera circles the cube from -1 to 1.

#include "viewer_rig.hpp"

namespace tandem::bench {

/// The median time of `frame` over one turn of the camera, after a few frames to warm up.
Milliseconds time_turn(const Settings& settings, const std::function<void(const Camera&)>& frame);
/// The same for Tandem's frames. It leaves the App's camera where the turn ended.
Milliseconds time_turn(ViewerRig& rig, const Settings& settings, const ViewerRig::Body& body);

/// Calls `add_breakdown` for one more turn.
void add_breakdown_of_turn(std::vector<Result>& results, ViewerRig& rig, const Settings& settings,
                           const ViewerRig::Body& body);

/// The same positions in every run, spread through the cube.
std::vector<glm::vec3> scattered_positions(std::size_t count);

}  // namespace tandem::bench
