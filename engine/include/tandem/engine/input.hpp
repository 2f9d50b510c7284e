#pragma once

#include <glm/vec2.hpp>
#include <glm/vec3.hpp>

#include <tandem/engine/geometry.hpp>

namespace tandem {

struct ButtonState {
  /// Held now, or for a moment since the frame before.
  bool down = false;
  bool pressed = false;   ///< Went down since the frame before.
  bool released = false;  ///< Came up since the frame before.
};

/// The mouse as one viewport sees it. A drag belongs to the viewport where it began; over the overlay, and
/// without a window, the pointer is inactive and no button is down.
struct Pointer {
  bool active = false;
  /// In pixels from the viewport's top left corner.
  glm::vec2 pixel{0.0f};
  /// Pixels moved since the frame before.
  glm::vec2 motion{0.0f};
  /// Notches of the wheel since the frame before; away from the user is positive.
  float scroll = 0.0f;
  ButtonState left;
  ButtonState right;
  ButtonState middle;
  Ray ray;
  /// Where `ray` meets the plane through the camera's target that faces the camera.
  glm::vec3 position{0.0f};
};

/// Keys that have no character.
enum class Key { left, right, up, down, enter, escape, backspace, page_up, page_down, shift, control, alt };

}  // namespace tandem
