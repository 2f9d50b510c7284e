#pragma once

namespace tandem::engine {

/// Keeps Xlib from exiting the process when the X server ends. While this object exists, calls to the server
/// fail instead, and `is_lost` returns true. Create it after `glfwInit`, and destroy it after
/// `glfwTerminate`.
class DisplayWatch {
 public:
  DisplayWatch();
  ~DisplayWatch();
  DisplayWatch(const DisplayWatch&) = delete;
  DisplayWatch& operator=(const DisplayWatch&) = delete;

  bool is_lost() const;

 private:
  using ErrorHandler = int (*)(void* display);

  void* xlib_ = nullptr;
  ErrorHandler (*set_error_handler_)(ErrorHandler) = nullptr;
  ErrorHandler earlier_handler_ = nullptr;
};

}  // namespace tandem::engine
