#pragma once

#include <optional>
#include <string>
#include <string_view>

#include <tandem/compute/device_info.hpp>

namespace tandem::gl {

/// A `GLuint`. No header of Tandem includes a GL header.
using Name = unsigned int;

/// The API that a GL context was created with.
enum class WindowSystem {
  glx,  ///< GLX, in an X11 window.
  egl,  ///< EGL: headless, or in a Wayland or X11 window.
  wgl,  ///< WGL, on Windows.
};

/// "GLX", "EGL" or "WGL".
std::string_view to_string(WindowSystem system);

/// What a context runs on.
struct ContextInfo {
  WindowSystem window_system = WindowSystem::egl;  ///< The API that created it.
  std::string vendor;                              ///< `GL_VENDOR`.
  std::string renderer;                            ///< `GL_RENDERER`.
  std::string version;                             ///< `GL_VERSION`.
  std::optional<DeviceUuid> uuid;                  ///< The card, if the driver identifies it.
  /// Whether the CPU does the rendering.
  bool is_software = false;
};

}  // namespace tandem::gl
