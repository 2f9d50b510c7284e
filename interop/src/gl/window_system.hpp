#pragma once

#include <optional>

#include <tandem/interop/detail/gl/context.hpp>

namespace tandem::gl {

/// A GL context's handles in GLX or EGL.
struct NativeContext {
  WindowSystem system = WindowSystem::egl;
  void* display = nullptr;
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

using Function = void (*)();

/// The address of a GL function, from the window system of the current context.
Function find_function(const char* name);

}  // namespace tandem::gl
