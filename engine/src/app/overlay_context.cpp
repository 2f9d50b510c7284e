#include "app/overlay_context.hpp"

#include <GLFW/glfw3.h>
#include <imgui.h>
#if __has_include(<imgui_impl_glfw.h>)
#include <imgui_impl_glfw.h>
#else
#include <backends/imgui_impl_glfw.h>
#endif

#include "app/window.hpp"
#include "overlay/theme.hpp"

namespace tandem::engine {
namespace {

void move_pointer_to(glm::vec2 pixel) {
#if IMGUI_VERSION_NUM >= 18700
  ImGui::GetIO().AddMousePosEvent(pixel.x, pixel.y);
#else
  ImGui::GetIO().MousePos = {pixel.x, pixel.y};
#endif
}

}  // namespace

OverlayContext::OverlayContext(Bridge& bridge, Toolkit& toolkit, Window* window)
    : window_(window), imgui_(bridge, toolkit, "overlay"), current_(imgui_) {
  if (window_ == nullptr) return;
  // ImGui's back end reports the pointer in the desktop's units, which may be larger than pixels. So it does
  // not get GLFW's moves, and the window passes them on in pixels. A press lands where the last move ended.
  const GLFWcursorposfun on_move = glfwSetCursorPosCallback(window_->handle(), nullptr);
  ImGui_ImplGlfw_InitForOpenGL(window_->handle(), true);
  glfwSetCursorPosCallback(window_->handle(), on_move);
  window_->on_pointer_move(move_pointer_to);
}

OverlayContext::~OverlayContext() {
  if (window_ == nullptr) return;
  window_->on_pointer_move(nullptr);
  ImGui_ImplGlfw_Shutdown();
}

void OverlayContext::begin_frame(glm::ivec2 size, float scale) {
  if (imgui_.set_scale(scale)) apply_theme(scale);
  if (window_ != nullptr) {
    ImGui_ImplGlfw_NewFrame();
    // The back end may also have asked GLFW for the pointer itself, and got it in the desktop's units.
    if (ImGui::GetIO().DisplayFramebufferScale.x != 1.0f) move_pointer_to(window_->pointer_position());
  }
  imgui_.begin_frame(size);
}

void OverlayContext::end_frame() { ImGui::Render(); }

}  // namespace tandem::engine
