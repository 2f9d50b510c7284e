#include <tandem/interop/detail/gl/headless_context.hpp>

#include <array>

#include <tandem/core/detail/make_error.hpp>
#include <tandem/core/detail/windows_api.hpp>

namespace tandem::gl {
namespace {

struct WindowCloser {
  void operator()(HWND window) const { DestroyWindow(window); }
};
using Window = std::unique_ptr<std::remove_pointer_t<HWND>, WindowCloser>;

// Deleting a context also releases it, if it is current.
struct ContextDeleter {
  void operator()(HGLRC context) const { wglDeleteContext(context); }
};
using Context = std::unique_ptr<std::remove_pointer_t<HGLRC>, ContextDeleter>;

Window create_hidden_window() {
  // Intel's OpenCL driver keeps the device context, and makes a GL context of its own on it. So the window
  // must own one.
  const WNDCLASSW kind{.style = CS_OWNDC,
                       .lpfnWndProc = DefWindowProcW,
                       .hInstance = GetModuleHandleW(nullptr),
                       .lpszClassName = L"tandem-headless"};
  RegisterClassW(&kind);
  return Window(CreateWindowW(kind.lpszClassName, L"", WS_CLIPSIBLINGS | WS_CLIPCHILDREN, 0, 0, 64, 64,
                              nullptr, nullptr, kind.hInstance, nullptr));
}

/// Returns null if the driver has no OpenGL 4.5.
Context create_core_context(HDC surface) {
  const PIXELFORMATDESCRIPTOR format{.nSize = sizeof format,
                                     .nVersion = 1,
                                     .dwFlags = PFD_DRAW_TO_WINDOW | PFD_SUPPORT_OPENGL | PFD_DOUBLEBUFFER,
                                     .iPixelType = PFD_TYPE_RGBA,
                                     .cColorBits = 24};
  if (SetPixelFormat(surface, ChoosePixelFormat(surface, &format), &format) == 0) return nullptr;
  // The function that takes a version can be found only while an older kind of context is current.
  const Context old(wglCreateContext(surface));
  if (!old || wglMakeCurrent(surface, old.get()) == 0) return nullptr;
  const auto create = windows::as_function<HGLRC WINAPI(HDC, HGLRC, const int*)>(
      wglGetProcAddress("wglCreateContextAttribsARB"));
  // These are from WGL_ARB_create_context.
  constexpr int major_version = 0x2091;
  constexpr int minor_version = 0x2092;
  constexpr int profile_mask = 0x9126;
  constexpr int core_profile = 1;
  constexpr std::array version{major_version, 4, minor_version, 5, profile_mask, core_profile, 0};
  return Context(create != nullptr ? create(surface, nullptr, version.data()) : nullptr);
}

}  // namespace

class HeadlessContext::Native {
 public:
  bool has_context() const { return context_ != nullptr; }
  bool make_current() const { return wglMakeCurrent(surface_, context_.get()) != 0; }

 private:
  Window window_ = create_hidden_window();
  HDC surface_ = window_ ? GetDC(window_.get()) : nullptr;
  Context context_ = create_core_context(surface_);
};

void HeadlessContext::Deleter::operator()(Native* native) const { delete native; }

// WGL has no way to ask for a card. The Bridge then takes the OpenCL device that is on the card which Windows
// has given.
HeadlessContext::HeadlessContext(const std::optional<DeviceUuid>& /*card*/) : native_(new Native) {
  if (!native_->has_context()) {
    throw Error(ErrorCode::graphics, "WGL",
                "the graphics driver gives no OpenGL 4.5 context. Install the driver that AMD, Intel or "
                "NVIDIA offers for your card.");
  }
  make_current();
}

void HeadlessContext::release_current() { wglMakeCurrent(nullptr, nullptr); }

void HeadlessContext::make_current() const {
  if (!native_)
    throw Error(ErrorCode::closed, "WGL", "an OpenGL context was used after it had been moved from.");
  if (!native_->make_current()) {
    throw make_error(ErrorCode::graphics, "WGL",
                     "cannot make the OpenGL context current ({}). Release it on the thread that holds it.",
                     windows::describe_error(GetLastError()));
  }
  load();
}

}  // namespace tandem::gl
