#pragma once

#include <chrono>
#include <optional>

#include "app/input_state.hpp"

namespace tandem::engine {

/// Adds up the events between two frames to an InputState, and tells clicks from drags.
class InputTracker {
 public:
  /// The scale is the desktop's, by which a hand may slip further during a click.
  void move_pointer(glm::vec2 position, float scale);
  /// `button` is an index of InputState::buttons.
  void set_button(std::size_t button, bool is_down, float scale);
  void set_key(KeyId key, bool is_down);
  /// Returns what has happened since the previous call.
  InputState take();

  /// What has happened so far. Events that need no tracking, such as the wheel's, are added to it directly.
  InputState state;

 private:
  using Clock = std::chrono::steady_clock;
  struct Click {
    glm::vec2 position;
    Clock::time_point time;
  };

  void note_click(float scale);

  /// Whether the pointer has left the place where the drag began.
  bool has_strayed_ = false;
  /// A click that the next one may make a double click of.
  std::optional<Click> first_click_;
  Clock::time_point taken_at_;
};

}  // namespace tandem::engine
