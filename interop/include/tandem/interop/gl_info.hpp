#pragma once

#include <optional>
#include <string>
#include <string_view>

#include <tandem/compute/device_info.hpp>

namespace tandem::gl {

/// A `GLuint`. No header of Tandem includes a GL header.
using Name = unsigned int;

enum class WindowSystem { glx, egl };

/// "GLX" or "EGL".
std::string_view to_string(WindowSystem system);

/// What a context runs on.
struct ContextInfo {
  WindowSystem window_system = WindowSystem::egl;
  std::string vendor;
  std::string renderer;
  std::string version;
  std::optional<DeviceUuid> uuid;
  /// Whether the CPU does the rendering.
  bool is_software = false;
};

}  // namespace tandem::gl
