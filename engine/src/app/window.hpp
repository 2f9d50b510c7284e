#pragma once

#include <memory>
#include <optional>
#include <string>

#include <glm/vec2.hpp>

#include "app/display_watch.hpp"
#include "app/input_state.hpp"

struct GLFWwindow;

namespace tandem::engine {

struct WindowOptions {
  std::string title;
  glm::ivec2 size{1280, 720};
  /// Whether `size` grows with the monitor's scale.
  bool scale_to_monitor = false;
  bool resizable = true;
  bool vsync = true;
};

/// A window whose OpenGL 4.5 context is current. A process has one at a time.
class Window {
 public:
  /// Throws `graphics` if there is no display or no such context.
  explicit Window(const WindowOptions& options);
  Window(const Window&) = delete;
  Window& operator=(const Window&) = delete;

  /// Handles the waiting events and returns what the user did since the call before.
  InputState poll();
  /// Sleeps until an event comes, or at most `seconds`.
  void wait_for_events(double seconds);
  void present();

  /// Of the framebuffer, in pixels.
  glm::ivec2 size() const;
  /// How much larger than usual the desktop wants text to be.
  float content_scale() const;
  glm::vec2 pointer_position() const { return input_.position; }
  bool is_minimised() const;
  bool close_requested() const;
  /// Whether the X server has ended. The window then keeps its last size, and shows nothing.
  bool is_lost() const { return display_->is_lost(); }
  GLFWwindow* handle() const { return window_.get(); }

 private:
  struct Library {
    Library();
    ~Library();
    Library(const Library&) = delete;
    Library& operator=(const Library&) = delete;
  };
  struct Closer {
    void operator()(GLFWwindow* window) const;
  };

  void listen();
  void move_pointer(glm::dvec2 screen_position);

  std::optional<DisplayWatch> display_;
  Library library_;
  std::unique_ptr<GLFWwindow, Closer> window_;
  InputState input_;
  mutable glm::ivec2 last_size_{1};
};

}  // namespace tandem::engine
