#pragma once

#include <deque>
#include <optional>
#include <vector>

#include "app/window.hpp"

namespace tandem::engine {

/// Passes a window's input to Dear ImGui's current context, in pixels, and so that none is lost in a slow
/// frame.
///
/// From version 1.87, ImGui queues its input itself. Before that it sees only the state at the start of each
/// frame, so this keeps the queue, and lets one press or release through in each frame.
class WidgetInput {
 public:
  /// `window` must outlive it.
  explicit WidgetInput(Window& window);
  ~WidgetInput();
  WidgetInput(const WidgetInput&) = delete;
  WidgetInput& operator=(const WidgetInput&) = delete;

  /// Precedes `ImGui::NewFrame`.
  void begin_frame();

 private:
  void add(const InputEvent& event);
  void deliver();

  Window& window_;
  std::deque<InputEvent> queue_;
  /// What ImGui has been told so far.
  std::optional<glm::vec2> position_;
  std::vector<bool> buttons_ = std::vector<bool>(3);
  std::vector<bool> keys_ = std::vector<bool>(512);
};

}  // namespace tandem::engine
