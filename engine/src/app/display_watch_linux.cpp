#include "app/display_watch.hpp"

#include <dlfcn.h>

#include <atomic>

// A GLFW that is built for Wayland alone lacks this.
extern "C" [[gnu::weak]] void* glfwGetX11Display();  // NOLINT(readability-identifier-naming)

namespace tandem::engine {
namespace {

// This is global because Xlib has one error handler for the whole process, and passes it no user data.
std::atomic<bool> display_is_lost{false};

}  // namespace

// Xlib's functions are taken from the library that GLFW has already loaded, so that programs need not link
// it.
DisplayWatch::DisplayWatch() {
  display_is_lost = false;
  void* const display = glfwGetX11Display != nullptr ? glfwGetX11Display() : nullptr;
  if (display != nullptr) xlib_ = dlopen("libX11.so.6", RTLD_LAZY | RTLD_NOLOAD);
  if (xlib_ == nullptr) return;
  using ExitHandler = void (*)(void* display, void* data);
  const auto set_exit_handler =
      reinterpret_cast<void (*)(void*, ExitHandler, void*)>(dlsym(xlib_, "XSetIOErrorExitHandler"));
  if (set_exit_handler == nullptr) return;
  set_exit_handler(display, [](void*, void*) {}, nullptr);
  set_error_handler_ = reinterpret_cast<decltype(set_error_handler_)>(dlsym(xlib_, "XSetIOErrorHandler"));
  earlier_handler_ = set_error_handler_([](void*) {
    display_is_lost = true;
    return 0;
  });
}

DisplayWatch::~DisplayWatch() {
  if (set_error_handler_ != nullptr) set_error_handler_(earlier_handler_);
  if (xlib_ != nullptr) dlclose(xlib_);
}

bool DisplayWatch::is_lost() const { return display_is_lost; }

}  // namespace tandem::engine
