#include "gl/window_system.hpp"

#include <EGL/egl.h>
#include <dlfcn.h>

namespace tandem::gl {
namespace {

// Finds a GLX function without linking to GLX, so that programs which use EGL do not depend on X11. A program
// with a GLX context has loaded the library already. It is then kept loaded, because a Bridge may ask for the
// current context after the windows have gone, and Mesa's driver does not always work with a GLX that has
// been loaded a second time.
template <class Signature>
Signature* glx_function(const char* name) {
  for (const char* library : {"libGLX.so.0", "libGL.so.1"}) {
    if (void* const handle = dlopen(library, RTLD_LAZY | RTLD_NOLOAD | RTLD_NODELETE)) {
      void* const address = dlsym(handle, name);
      dlclose(handle);
      return reinterpret_cast<Signature*>(address);
    }
  }
  return nullptr;
}

}  // namespace

std::optional<NativeContext> current_context() {
  if (void* const context = eglGetCurrentContext()) {
    return NativeContext{WindowSystem::egl, eglGetCurrentDisplay(), context, eglGetCurrentContext};
  }
  const auto get_context = glx_function<void*()>("glXGetCurrentContext");
  if (get_context == nullptr || get_context() == nullptr) return std::nullopt;
  return NativeContext{WindowSystem::glx, glx_function<void*()>("glXGetCurrentDisplay")(), get_context(),
                       get_context};
}

void make_symbols_global() {
  for (const char* library : {"libGLX.so.0", "libGL.so.1", "libEGL.so.1"})
    dlopen(library, RTLD_LAZY | RTLD_GLOBAL | RTLD_NOLOAD);
  // A program that takes every GL function from its window system has not loaded this library.
  dlopen("libOpenGL.so.0", RTLD_LAZY | RTLD_GLOBAL);
  // ROCm up to 6.2 looks for MesaGLInteropGLX*, which only older versions of Mesa make global themselves.
  // This comes last, so that the library's own GL functions stay shadowed.
  dlopen("libGLX_mesa.so.0", RTLD_LAZY | RTLD_GLOBAL | RTLD_NOLOAD);
}

std::string_view advice_on_pairing() {
  return "Choose the device on OpenGL's card, or move OpenGL with DRI_PRIME=1 or, on NVIDIA, "
         "__NV_PRIME_RENDER_OFFLOAD=1 __GLX_VENDOR_LIBRARY_NAME=nvidia.";
}

Function find_function(const char* name) {
  if (eglGetCurrentContext() != EGL_NO_CONTEXT) return eglGetProcAddress(name);
  const auto get_address = glx_function<Function(const char*)>("glXGetProcAddressARB");
  return get_address != nullptr ? get_address(name) : nullptr;
}

}  // namespace tandem::gl
