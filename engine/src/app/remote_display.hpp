#pragma once

#include <chrono>
#include <deque>
#include <functional>
#include <optional>
#include <string>

#include <tandem/engine/remote_screen.hpp>

#include "app/input_tracker.hpp"

namespace tandem::engine {

/// The engine's side of a RemoteScreen.
class RemoteDisplay {
 public:
  static RemoteDisplay& of(const RemoteScreen& screen) { return *screen.display_; }

  /// Applies the waiting events up to the first press or release, and returns the frame's input. Dear ImGui
  /// before version 1.87 would miss a click that lay within one frame.
  const InputState& poll();
  /// Passes that input to Dear ImGui's current context. It precedes `ImGui::NewFrame`.
  void tell_widgets() const;
  /// Takes a frame's picture, of which the overlay covers the first `overlay_width` columns.
  void show(Picture picture, int overlay_width, bool is_refined);

  std::optional<glm::ivec2> size;
  float scale = 1.0f;

 private:
  friend class tandem::RemoteScreen;
  struct Event {
    std::function<void(RemoteDisplay&)> apply;
    bool ends_frame = false;
  };

  std::deque<Event> events_;
  InputTracker tracker_;
  /// The input of the frame in progress.
  InputState input_;
  std::string typed_;
  std::chrono::steady_clock::time_point polled_at_;
  float seconds_since_poll_ = 0.0f;
  bool had_events_ = false;
  Picture picture_;
  bool is_refined_ = false;
  bool is_unchanged_ = false;
};

}  // namespace tandem::engine
