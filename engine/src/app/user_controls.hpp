#pragma once

#include <tandem/engine/options.hpp>

#include "app/cameras.hpp"
#include "app/graphics.hpp"
#include "app/input_state.hpp"
#include "app/parameters.hpp"
#include "overlay/overlay.hpp"
#include "util/playback.hpp"

namespace tandem::engine {

/// What the user can change while a program runs, and how the keys, the mouse and the overlay change it.
class UserControls {
 public:
  /// `options` must outlive it.
  explicit UserControls(const AppOptions& options);

  /// Acts on the engine's keyboard shortcuts. Returns whether the user asked to quit.
  bool handle_keys(Graphics& graphics);
  /// The part of the picture that the viewports share.
  PixelRect viewport_area(glm::ivec2 size, float scale) const;
  /// Aims new cameras at their data, lets the mouse move them, and gives each viewport its projection.
  void aim_cameras(FrameRenderer& renderer);
  /// Once the views are drawn, their bars are known exactly. This then moves each camera that has aimed
  /// itself if its data has become covered, and returns whether the frame must therefore be drawn again.
  bool keep_data_clear(FrameRenderer& renderer);
  /// Picks through the camera as the views added so far would aim it.
  std::optional<Pick> pick(FrameRenderer& renderer, ViewportState& viewport, glm::vec2 pixel);
  void draw_overlay(Graphics& graphics);

  Overlay overlay;
  Parameters parameters;
  Cameras cameras;
  Playback playback;
  InputState input;

 private:
  void save_settings(Graphics& graphics);

  const AppOptions& options_;
};

}  // namespace tandem::engine
