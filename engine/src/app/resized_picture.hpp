#pragma once

#include "app/cameras.hpp"
#include "app/frame_renderer.hpp"

namespace tandem::engine {

/// Draws the frame in progress as `options` ask, and leaves its size and its viewports as they were. The
/// cameras must have been aimed.
void draw_resized(FrameRenderer& renderer, Cameras& cameras, const PictureOptions& options);

}  // namespace tandem::engine
