#pragma once

#include <array>
#include <filesystem>
#include <map>
#include <variant>
#include <vector>

#include <glm/vec2.hpp>

#include <tandem/engine/input.hpp>

namespace tandem::engine {

/// Identifies a key by the lower-case character on it, or by its name.
using KeyId = std::variant<char, Key>;

/// The state of the mouse and the keys in one frame. Positions are in pixels from the framebuffer's top left
/// corner.
struct InputState {
  bool inside = false;
  glm::vec2 position{0.0f};
  glm::vec2 motion{0.0f};
  /// Where the current drag began.
  glm::vec2 press_position{0.0f};
  float scroll = 0.0f;
  /// The left, right and middle buttons.
  std::array<ButtonState, 3> buttons;
  std::map<KeyId, ButtonState> keys;
  /// Pointer describes these two.
  bool clicked = false;
  bool double_clicked = false;
  std::vector<std::filesystem::path> dropped;

  bool dragging() const { return buttons[0].down || buttons[1].down || buttons[2].down; }
  ButtonState key(KeyId id) const {
    const auto found = keys.find(id);
    return found != keys.end() ? found->second : ButtonState{};
  }
};

}  // namespace tandem::engine
