#pragma once

#include <tandem/engine/camera.hpp>
#include <tandem/engine/input.hpp>

namespace tandem::engine {

/// Turns, pans and zooms `camera` as the pointer asks. `prefer_pan` makes the left button pan.
void steer(Camera& camera, const Pointer& pointer, glm::ivec2 viewport_size, bool prefer_pan);

/// Returns the point where a pixel's ray meets the plane that passes through the target and faces the camera.
glm::dvec3 point_at_target_depth(const Camera& camera, glm::ivec2 viewport_size, glm::vec2 pixel);

}  // namespace tandem::engine
