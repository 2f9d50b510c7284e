#pragma once

namespace tandem::engine {

/// Xlib exits the process when its server ends. While this lives it does not: calls to the server fail, and
/// `is_lost` says so. Make it after GLFW has started, and destroy it after GLFW has ended.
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
