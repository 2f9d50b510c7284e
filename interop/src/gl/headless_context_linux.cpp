#include <tandem/interop/detail/gl/headless_context.hpp>

#include <EGL/egl.h>
#include <EGL/eglext.h>

#include <algorithm>
#include <vector>

#include <tandem/core/detail/make_error.hpp>
#include <tandem/core/detail/text.hpp>

namespace tandem::gl {
namespace {

// An EGL platform and device that may give a context.
struct EglPlatform {
  EGLenum kind = 0;
  void* device = nullptr;
  bool is_software = false;
};

bool lists(const char* extensions, std::string_view name) {
  return extensions != nullptr && std::ranges::count(split_words(extensions), name) != 0;
}

// Lists GPUs first, then software renderers, then Mesa's surfaceless platform.
std::vector<EglPlatform> egl_platforms() {
  const auto query_devices =
      reinterpret_cast<PFNEGLQUERYDEVICESEXTPROC>(eglGetProcAddress("eglQueryDevicesEXT"));
  const auto query_string =
      reinterpret_cast<PFNEGLQUERYDEVICESTRINGEXTPROC>(eglGetProcAddress("eglQueryDeviceStringEXT"));
  std::vector<EglPlatform> platforms;
  std::array<EGLDeviceEXT, 64> devices{};
  EGLint count = 0;
  // EGL may return an address for a function that it does not support, so the extension is checked too.
  const char* const offered = eglQueryString(EGL_NO_DISPLAY, EGL_EXTENSIONS);
  if (query_devices != nullptr && query_string != nullptr && lists(offered, "EGL_EXT_platform_device")) {
    query_devices(static_cast<EGLint>(devices.size()), devices.data(), &count);
  }
  for (EGLint index = 0; index < count; ++index) {
    const bool is_software = lists(query_string(devices[index], EGL_EXTENSIONS), "EGL_MESA_device_software");
    const auto place =
        is_software ? platforms.end() : std::ranges::find(platforms, true, &EglPlatform::is_software);
    platforms.insert(place, {EGL_PLATFORM_DEVICE_EXT, devices[index], is_software});
  }
  if (lists(offered, "EGL_MESA_platform_surfaceless"))
    platforms.push_back({EGL_PLATFORM_SURFACELESS_MESA, nullptr, true});
  return platforms;
}

}  // namespace

// The display is never terminated, because EGL gives the same one to every user in the process and keeps no
// reference count.
class HeadlessContext::Native {
 public:
  explicit Native(const EglPlatform& platform)
      : display_(eglGetPlatformDisplay(platform.kind, platform.device, nullptr)) {
    constexpr std::array<EGLint, 5> wanted{EGL_SURFACE_TYPE, EGL_PBUFFER_BIT, EGL_RENDERABLE_TYPE,
                                           EGL_OPENGL_BIT, EGL_NONE};
    constexpr std::array<EGLint, 7> version{EGL_CONTEXT_MAJOR_VERSION,
                                            4,
                                            EGL_CONTEXT_MINOR_VERSION,
                                            5,
                                            EGL_CONTEXT_OPENGL_PROFILE_MASK,
                                            EGL_CONTEXT_OPENGL_CORE_PROFILE_BIT,
                                            EGL_NONE};
    EGLConfig config = nullptr;
    EGLint count = 0;
    if (display_ != EGL_NO_DISPLAY && eglInitialize(display_, nullptr, nullptr) == EGL_TRUE &&
        eglBindAPI(EGL_OPENGL_API) == EGL_TRUE &&
        eglChooseConfig(display_, wanted.data(), &config, 1, &count) == EGL_TRUE && count == 1) {
      context_ = eglCreateContext(display_, config, EGL_NO_CONTEXT, version.data());
    }
  }
  ~Native() {
    if (context_ == EGL_NO_CONTEXT) return;
    if (eglGetCurrentContext() == context_)
      eglMakeCurrent(display_, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
    eglDestroyContext(display_, context_);
  }
  Native(const Native&) = delete;
  Native& operator=(const Native&) = delete;

  bool make_current() const {
    return context_ != EGL_NO_CONTEXT &&
           eglMakeCurrent(display_, EGL_NO_SURFACE, EGL_NO_SURFACE, context_) == EGL_TRUE;
  }

 private:
  EGLDisplay display_;
  EGLContext context_ = EGL_NO_CONTEXT;
};

void HeadlessContext::Deleter::operator()(Native* native) const { delete native; }

HeadlessContext::HeadlessContext(const std::optional<DeviceUuid>& card) {
  for (const EglPlatform& platform : egl_platforms()) {
    if (native_ && (!card || platform.is_software)) break;
    std::unique_ptr<Native, Deleter> candidate(new Native(platform));
    if (!candidate->make_current()) continue;
    load();
    const bool is_the_card = card && context_info().uuid == card;
    if (!native_ || is_the_card) native_ = std::move(candidate);
    if (is_the_card) break;
  }
  if (!native_) {
    throw Error(ErrorCode::graphics, "EGL",
                "no EGL driver gives an OpenGL 4.5 context. Install the graphics card's driver, or Mesa's "
                "software renderer (Debian and Ubuntu: libegl-mesa0 and libgl1-mesa-dri).");
  }
  make_current();
}

void HeadlessContext::release_current() {
  eglMakeCurrent(eglGetCurrentDisplay(), EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
}

void HeadlessContext::make_current() const {
  if (!native_)
    throw Error(ErrorCode::closed, "EGL", "an OpenGL context was used after it had been moved from.");
  if (!native_->make_current()) {
    throw make_error(
        ErrorCode::graphics, "EGL",
        "cannot make the OpenGL context current (EGL error {:#x}). Release it on the thread that holds it.",
        eglGetError());
  }
  load();
}

}  // namespace tandem::gl
