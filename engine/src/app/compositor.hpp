#pragma once

#include <memory>

struct GLFWwindow;

namespace tandem::engine {

/// What GLFW does not tell of the Wayland compositor that shows a window. Destroy it before the window.
class Compositor {
 public:
  /// Whether GLFW, which has started, opens its windows on Wayland.
  static bool is_in_use();

  explicit Compositor(GLFWwindow* window);
  ~Compositor();

  /// Asks to be told when the picture of the next swap has been shown. A hidden window is not told.
  /// No swap may be pending.
  void watch_next_swap();
  /// Whether that answer is still to come. It arrives while GLFW handles events.
  bool is_swap_pending() const;
  /// Whether the compositor has ended, or has closed the connection.
  bool is_lost() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace tandem::engine
