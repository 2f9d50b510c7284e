#pragma once

#include <glm/vec2.hpp>
#include <glm/vec3.hpp>

#include <tandem/engine/geometry.hpp>

namespace tandem {

/// The state of a mouse button or a key in one frame.
struct ButtonState {
  /// It is held now, or was held briefly since the previous frame.
  bool down = false;
  /// It went down since the previous frame.
  bool pressed = false;
  /// It came up since the previous frame.
  bool released = false;
};

/// The mouse as one viewport sees it. A drag belongs to the viewport in which it began. Over the overlay, and
/// without a window, the pointer is inactive and no button is down.
struct Pointer {
  /// Whether the pointer belongs to this viewport. If not, the other fields keep their defaults.
  bool active = false;
  /// The position in pixels from the viewport's top left corner.
  glm::vec2 pixel{0.0f};
  /// The pixels moved since the previous frame.
  glm::vec2 motion{0.0f};
  /// The notches that the wheel has turned since the previous frame. Away from the user is positive.
  float scroll = 0.0f;
  /// The left button.
  ButtonState left;
  /// The right button.
  ButtonState right;
  /// The middle button.
  ButtonState middle;
  /// The ray from the camera through the pointer, in world space.
  Ray ray;
  /// The point where `ray` meets the plane that passes through the camera's target and faces the camera.
  glm::vec3 position{0.0f};
  /// The left button has come up since the previous frame, and the pointer had hardly moved since it went
  /// down.
  bool clicked = false;
  /// That click was the second of two in quick succession. `clicked` is set too.
  bool double_clicked = false;
  /// The pixel at which the present or latest drag began.
  glm::vec2 press_pixel{0.0f};
};

/// Keys that have no character.
enum class Key { left, right, up, down, enter, escape, backspace, page_up, page_down, shift, control, alt };

}  // namespace tandem
