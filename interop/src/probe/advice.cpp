#include <CL/cl_gl.h>

#include <tandem/core/detail/text.hpp>

#include "gl/window_system.hpp"
#include "probe/prober.hpp"

namespace tandem::detail {
namespace {

std::string_view maker(const std::string& description) {
  const std::string text = to_lower(description);
  const auto says = [&](const char* word) { return text.find(word) != std::string::npos; };
  if (says("nvidia")) return "NVIDIA";
  if (says("amd") || says("radeon") || says("advanced micro")) return "AMD";
  return says("intel") ? "Intel" : "";
}

}  // namespace

bool seem_one_card(const DeviceInfo& device, const gl::ContextInfo& gl) {
  if (device.kind == DeviceKind::cpu || gl.is_software)
    return device.kind == DeviceKind::cpu && gl.is_software;
  if (device.uuid && gl.uuid) return device.uuid == gl.uuid;
  // If the makers are unknown, assume one card. That may charge too much memory, which only costs speed.
  const std::string_view cl_maker = maker(device.vendor + ' ' + device.name);
  const std::string_view gl_maker = maker(gl.vendor + ' ' + gl.renderer);
  return cl_maker.empty() || gl_maker.empty() || cl_maker == gl_maker;
}

std::string advice_for(const Verdict& verdict, const DeviceInfo& device, const gl::ContextInfo& gl) {
  const bool is_context = verdict.stage == "context creation";
  if (verdict.stage == "the probe")
    return "Keep the tandem-probe that was built with this program beside it, or in PATH.";
  const bool is_sharing = verdict.transport != TransportKind::host_copy;
  if (is_sharing && device.kind == DeviceKind::cpu)
    return "Nothing needs mending: a CPU device works through copies.";
  if (verdict.stage == "Vulkan")
    return "Install the Vulkan loader (Debian and Ubuntu: libvulkan1) and the card's Vulkan driver.";
  if (verdict.is_provisional) return "The card may be busy or full. It is tried again at the next start.";
  if (is_sharing && gl.is_software) {
    return "OpenGL runs in software, and not on OpenCL's card. Install the card's OpenGL driver; on a "
           "virtual or remote display, try --headless.";
  }
  const std::string pairing(gl::advice_on_pairing());
  if (is_sharing && !seem_one_card(device, gl)) return "OpenGL runs on another card than OpenCL. " + pairing;
  // Only UUIDs tell two cards of one maker apart.
  if (verdict.code == CL_INVALID_GL_SHAREGROUP_REFERENCE_KHR && !(device.uuid && gl.uuid)) {
    return "OpenGL may run on another card than OpenCL. " + pairing +
           " With only one card, update the drivers of both.";
  }
  if (is_context && verdict.code == CL_INVALID_OPERATION && gl.window_system != gl::WindowSystem::wgl) {
    return gl.window_system == gl::WindowSystem::egl
               ? "This driver may share only under GLX, in an X11 window."
               : "This driver may share only under EGL: headless, or in a Wayland window.";
  }
  return "Update the drivers of OpenCL and OpenGL. If that does not help, send their maker what tandem-probe "
         "prints.";
}

}  // namespace tandem::detail
