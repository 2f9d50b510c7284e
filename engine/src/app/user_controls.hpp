#pragma once

#include <tandem/engine/app.hpp>

#include "app/graphics.hpp"
#include "app/parameters.hpp"
#include "app/scene_controls.hpp"
#include "overlay/overlay.hpp"

namespace tandem::engine {

/// What the user can change while a program runs, and how the keys, the mouse and the overlay change it.
class UserControls : public SceneControls {
 public:
  /// `options` must outlive it.
  explicit UserControls(const AppOptions& options);

  /// Acts on the engine's keyboard shortcuts. Returns whether the user asked to quit.
  bool handle_keys(Graphics& graphics);
  /// The part of the picture that the viewports share.
  PixelRect viewport_area(glm::ivec2 size, float scale) const;
  /// Follows the drawing of each frame. It says so if the budget that the run began with has had to rise.
  void follow_budget(Device& device);
  /// Draws the overlay, and does what the user has asked for in it.
  void draw_overlay(Graphics& graphics);
  /// Logs what an action of the user has done, and shows that in the overlay.
  void confirm(std::string text);

  Overlay overlay;
  OverlayExtension extension;
  Parameters parameters;
  BufferChoices buffers;
  /// The user has asked for a screenshot of the next picture.
  bool wants_screenshot = false;

 private:
  void save_settings(Graphics& graphics);
  void reset(Graphics& graphics);

  const AppOptions& options_;
  /// What `reset` goes back to.
  MemoryOptions default_memory_;
  bool has_told_of_rise_ = false;
};

}  // namespace tandem::engine
