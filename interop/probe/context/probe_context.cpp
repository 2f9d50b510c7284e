#include "probe_context.hpp"

#define GLFW_INCLUDE_NONE
#include <GLFW/glfw3.h>

#include <tandem/interop/detail/gl/context.hpp>

namespace tandem::probe {

void ProbeContext::WindowCloser::operator()(GLFWwindow* window) const {
  glfwDestroyWindow(window);
  glfwTerminate();
}

std::optional<ProbeContext> ProbeContext::windowed() {
  if (glfwInit() == GLFW_FALSE) return std::nullopt;
  glfwWindowHint(GLFW_VISIBLE, GLFW_FALSE);
  glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, 4);
  glfwWindowHint(GLFW_CONTEXT_VERSION_MINOR, 5);
  glfwWindowHint(GLFW_OPENGL_PROFILE, GLFW_OPENGL_CORE_PROFILE);
  ProbeContext context;
  context.window_.reset(glfwCreateWindow(64, 64, "tandem-probe", nullptr, nullptr));
  if (!context.window_) {
    glfwTerminate();
    return std::nullopt;
  }
  glfwMakeContextCurrent(context.window_.get());
  gl::load();
  return context;
}

ProbeContext ProbeContext::headless(const std::optional<DeviceUuid>& card) {
  ProbeContext context;
  context.headless_.emplace(card);
  return context;
}

ProbeContext ProbeContext::any(const std::optional<DeviceUuid>& card) {
  std::optional<ProbeContext> context = windowed();
  return context ? std::move(*context) : headless(card);
}

}  // namespace tandem::probe
