#pragma once

#include <tandem/engine/camera.hpp>

#include "util/screen_rect.hpp"

namespace tandem::engine {

/// Sets `distance` and `shift` so that `bounds` fill `window`, for a camera that `Camera::fit` has aimed at
/// them. The window counts from the middle of the picture, in heights of the picture. With `from_all_sides`,
/// they fit at any yaw.
void fit_into_window(Camera& camera, const Bounds& bounds, const ScreenRect& window, bool from_all_sides);

}  // namespace tandem::engine
