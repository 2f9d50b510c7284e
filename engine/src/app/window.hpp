#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include <glm/vec2.hpp>

#include "app/compositor.hpp"
#include "app/display_watch.hpp"
#include "app/input_tracker.hpp"

struct GLFWwindow;

namespace tandem::engine {

struct WindowOptions {
  std::string title;
  /// The size in pixels. With `scale_to_monitor`, it is multiplied by the monitor's scale.
  glm::ivec2 size{1280, 720};
  bool scale_to_monitor = false;
  bool resizable = true;
  bool vsync = true;
  /// Whether the frames are only for the user to watch, so that drawing may stop while the window is hidden.
  bool is_interactive = true;
};

/// One thing that the user has done.
struct InputEvent {
  enum class Kind { move, button, key, character };

  Kind kind = Kind::move;
  /// GLFW's number for the button or the key, or the character's code point.
  int code = 0;
  bool is_down = false;
  /// Where the pointer has moved to, in pixels.
  glm::vec2 position{0.0f};
};

/// A window whose OpenGL 4.5 context is current. A process has one at a time.
class Window {
 public:
  /// Throws `graphics` if there is no display or no such context.
  explicit Window(const WindowOptions& options);
  Window(const Window&) = delete;
  Window& operator=(const Window&) = delete;

  /// Handles pending events, and returns what the user has done since the previous call.
  InputState poll();
  /// Handles pending events, and keeps them for the next `poll`. The desktop then sees that it is alive.
  static void pump();
  /// If an interactive window is minimised, sleeps until it is restored or `should_stop` returns true.
  void wait_while_minimised(const std::function<bool()>& should_stop);
  /// Waits for vertical sync on Wayland, where `present` does not. Call it before `bind`. Only an interactive
  /// window keeps waiting while it is hidden, and only until `should_stop` returns true.
  void wait_for_monitor(const std::function<bool()>& should_stop);
  /// Makes the back buffer the target of drawing, with a viewport of `picture_size` in its top left corner.
  /// Returns the viewport's lower left corner, in GL's window coordinates.
  glm::ivec2 bind(glm::ivec2 picture_size);
  void present();

  /// The size in pixels of the picture that the window should show, as of the last `poll`.
  glm::ivec2 size() const { return size_; }
  /// How much larger than usual the desktop wants text to be.
  float content_scale() const { return scale_; }
  /// Sets a function that receives each event, in order with GLFW's own callbacks.
  void on_input(std::function<void(const InputEvent&)> observer) { input_observer_ = std::move(observer); }
  bool close_requested() const;
  /// Whether the X server or compositor has ended. The window then keeps its last size, and shows nothing.
  bool is_lost() const { return compositor_ ? compositor_->is_lost() : display_->is_lost(); }
  std::string_view server_name() const { return compositor_ ? "Wayland compositor" : "X server"; }
  GLFWwindow* handle() const { return window_.get(); }

 private:
  struct Library {
    Library();
    ~Library();
    Library(const Library&) = delete;
    Library& operator=(const Library&) = delete;
  };

  void listen();
  void learn_scale();
  void fit_to_pixels();
  bool wait_until_shown(double seconds);
  void follow_desktop();
  glm::ivec2 measure_picture() const;
  float reported_scale() const;
  glm::ivec2 size_in_units() const;
  glm::ivec2 framebuffer_size() const;
  void move_pointer(glm::dvec2 screen_position);
  void tell(const InputEvent& event) const;

  WindowOptions options_;
  std::optional<DisplayWatch> display_;
  Library library_;
  std::unique_ptr<GLFWwindow, void (*)(GLFWwindow*)> window_;
  std::optional<Compositor> compositor_;
  /// On Wayland, the size in logical units that was chosen to give `options_.size` in pixels.
  std::optional<glm::ivec2> fitted_units_;
  glm::ivec2 size_{1};
  float scale_ = 1.0f;
  /// The scale at the last swap that the compositor was asked to confirm.
  float swapped_scale_ = 1.0f;
  bool is_hidden_ = false;
  InputTracker input_;
  std::function<void(const InputEvent&)> input_observer_;
  mutable glm::ivec2 last_framebuffer_size_{1};
};

}  // namespace tandem::engine
