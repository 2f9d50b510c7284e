#pragma once

#include <memory>

struct GLFWwindow;

namespace tandem::engine {

/// Asks a window's Wayland compositor for what GLFW does not expose: when a frame has been shown, and whether
/// the connection is lost. Destroy it before the window.
class Compositor {
 public:
  /// Whether GLFW opens its windows on Wayland. GLFW must have been initialised.
  static bool is_in_use();

  explicit Compositor(GLFWwindow* window);
  ~Compositor();

  /// Requests a frame callback for the next buffer swap. A hidden window never receives it. No earlier
  /// request may be pending.
  void watch_next_swap();
  /// Whether that callback is still to come. It arrives while GLFW handles events.
  bool is_swap_pending() const;
  /// Whether the compositor has ended, or has closed the connection.
  bool is_lost() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace tandem::engine
