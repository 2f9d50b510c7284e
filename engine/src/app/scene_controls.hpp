#pragma once

#include "app/cameras.hpp"
#include "app/frame_renderer.hpp"
#include "app/input_state.hpp"
#include "app/parameters.hpp"
#include "util/playback.hpp"

namespace tandem::engine {

/// The cameras, the time and the input that a Frame works with, whether an App or a Painter has made it.
class SceneControls {
 public:
  explicit SceneControls(Cameras initial) : cameras(std::move(initial)) {}

  /// Aims new cameras at their data, lets the mouse move them if it `steers`, and gives each viewport its
  /// projection.
  void aim_cameras(FrameRenderer& renderer, bool steers);
  /// Once the views are drawn, their bars are known exactly. This then moves each camera that has aimed
  /// itself if its data has become covered, and returns whether the frame must therefore be drawn again.
  bool keep_data_clear(FrameRenderer& renderer);
  /// Picks through the camera as the views added so far would aim it.
  std::optional<Pick> pick(FrameRenderer& renderer, ViewportState& viewport, glm::vec2 pixel);
  /// Makes the picks that `Viewport::readout` has asked for. The frame must have been drawn.
  void answer_readouts(FrameRenderer& renderer);
  /// Aims the cameras, and draws the views however long that takes.
  void draw(FrameRenderer& renderer, bool steers);

  Cameras cameras;
  Playback playback;
  InputState input;
};

/// What a Frame or Viewport needs in order to work. It exists only until its frame has been drawn, so one
/// that is kept longer reports an error instead of using freed memory.
struct FrameContext {
  FrameRenderer& renderer;
  SceneControls& controls;
  /// A Painter has none.
  const Parameters* parameters = nullptr;
  /// False once drawing has begun. A view's callback may still use the Frame, but not add views to it.
  bool accepts_views = true;
};

}  // namespace tandem::engine
