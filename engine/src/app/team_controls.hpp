#pragma once

#include "app/user_controls.hpp"

namespace tandem::engine {

/// How a frame begins, besides what its controls hold.
struct FrameStart {
  FrameSetup setup;
  /// The part of the picture that the viewports share.
  PixelRect area;
  bool overlay_has_mouse = false;
};

/// Gives every member of the team the leader's time, input, cameras and parameters, and returns the leader's
/// `start`.
FrameStart share_controls(Team& team, UserControls& controls, const FrameStart& start);

}  // namespace tandem::engine
