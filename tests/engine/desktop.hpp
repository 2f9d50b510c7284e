#pragma once

#include <list>
#include <optional>
#include <string>

#include <glm/vec2.hpp>

#include <support/scoped_variable.hpp>
#include <support/scratch.hpp>
#include <support/virtual_display.hpp>
#include <tandem/core/detail/child_process.hpp>
#include <tandem/io/detail/picture.hpp>

namespace tandem::test {

/// A screen with one window on it, worked by xdotool.
///
/// It is a bare X server, unless TANDEM_TEST_WAYLAND holds a scale, such as 2. Then Weston runs on that
/// server at that scale, and the window is Weston's.
class Desktop {
 public:
  /// The command that takes the pointer, which Weston draws, out of the way.
  static constexpr const char* park_pointer = "mousemove 999 699";

  /// Whether the programs that it needs are installed.
  static bool is_available();

  explicit Desktop(glm::ivec2 pixels = {1000, 700});

  bool is_wayland() const { return weston_.has_value(); }
  /// Pixels to one of the desktop's units.
  int scale() const { return scale_; }

  /// Runs xdotool, whose positions are in pixels, and returns once its events have gone to the window.
  void xdotool(const std::string& command) const;
  /// Focuses the window, and moves it to the screen's top left corner. It must have shown a frame.
  void place_window(const std::string& title) const;
  /// The window must be this process's.
  void resize_window(const std::string& title, glm::ivec2 pixels) const;
  /// What the screen shows.
  Picture screen() const;
  void end_compositor() { weston_->kill(); }

 private:
  void start_weston();
  std::optional<glm::ivec2> find_window() const;

  glm::ivec2 pixels_;
  VirtualDisplay display_;
  Scratch folder_;
  int scale_ = 1;
  std::list<ScopedVariable> variables_;
  std::optional<ChildProcess> weston_;
};

}  // namespace tandem::test
