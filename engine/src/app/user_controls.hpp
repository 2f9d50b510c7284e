#pragma once

#include <tandem/engine/options.hpp>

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
  void draw_overlay(Graphics& graphics);

  Overlay overlay;
  Parameters parameters;

 private:
  void save_settings(Graphics& graphics);

  const AppOptions& options_;
};

}  // namespace tandem::engine
