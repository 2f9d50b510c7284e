#include "gl/window_system.hpp"

#include <tandem/core/detail/windows_api.hpp>

namespace tandem::gl {

std::optional<NativeContext> current_context() {
  constexpr auto get_current = []() -> void* { return wglGetCurrentContext(); };
  if (get_current() == nullptr) return std::nullopt;
  return NativeContext{WindowSystem::wgl, wglGetCurrentDC(), get_current(), get_current};
}

// Windows has no global scope of symbols. Its OpenCL drivers load opengl32.dll by name.
void make_symbols_global() {}

std::string_view advice_on_pairing() {
  return "Choose the device on OpenGL's card, or in Settings, under System, Display and Graphics, give this "
         "program and "
         "tandem-probe.exe the same card.";
}

Function find_function(const char* name) {
  // The driver need not know the functions of OpenGL 1.1, and some drivers say so with a small number instead
  // of null.
  const PROC address = wglGetProcAddress(name);
  const auto number = reinterpret_cast<std::intptr_t>(address);
  const bool is_known = number < -1 || number > 3;
  return windows::as_function<void()>(is_known ? address
                                               : GetProcAddress(GetModuleHandleW(L"opengl32.dll"), name));
}

}  // namespace tandem::gl
