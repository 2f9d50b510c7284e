#pragma once

#include <memory>
#include <optional>

#include <tandem/interop/detail/gl/headless_context.hpp>

struct GLFWwindow;

namespace tandem::probe {

/// A current GL context: a hidden window's, or a headless one.
class ProbeContext {
 public:
  /// Returns nothing if there is no display, or if it gives no OpenGL 4.5.
  static std::optional<ProbeContext> windowed();
  static ProbeContext headless(const std::optional<DeviceUuid>& card);
  /// A window where there is a display, as programs do by default.
  static ProbeContext any(const std::optional<DeviceUuid>& card);

 private:
  struct WindowCloser {
    void operator()(GLFWwindow* window) const;
  };

  std::unique_ptr<GLFWwindow, WindowCloser> window_;
  std::optional<gl::HeadlessContext> headless_;
};

}  // namespace tandem::probe
