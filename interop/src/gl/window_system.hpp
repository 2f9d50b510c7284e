#pragma once

#include <optional>
#include <string_view>

#include <tandem/interop/detail/gl/context.hpp>

namespace tandem::gl {

/// A GL context's handles in GLX, EGL or WGL.
struct NativeContext {
  WindowSystem system = WindowSystem::egl;
  void* display = nullptr;  ///< Under WGL, the device context.
  void* context = nullptr;
  void* (*get_current)() = nullptr;

  bool is_current() const { return get_current() == context; }
};

/// The context that is current on this thread, whoever made it.
std::optional<NativeContext> current_context();

/// Puts the functions of GL and of its loaded window systems in the global symbol scope, permanently. Some
/// OpenCL drivers look for them there, but toolkits load them privately, and so does a process that has
/// Tandem in a plug-in.
void make_symbols_global();

/// Says how a user gets OpenGL and OpenCL onto one card on this operating system.
std::string_view advice_on_pairing();

using Function = void (*)();

/// The address of a GL function, from the window system of the current context.
Function find_function(const char* name);

}  // namespace tandem::gl
