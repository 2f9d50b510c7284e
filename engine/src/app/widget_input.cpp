#include "app/widget_input.hpp"

#include <GLFW/glfw3.h>
#include <imgui.h>
#if __has_include(<imgui_impl_glfw.h>)
#include <imgui_impl_glfw.h>
#else
#include <backends/imgui_impl_glfw.h>
#endif

namespace tandem::engine {

WidgetInput::WidgetInput(Window& window) : window_(window) {
  // ImGui's back end reports the pointer in the desktop's units, which may be larger than pixels. So it does
  // not get GLFW's moves, and the window passes them on in pixels. A press lands where the last move ended.
  const GLFWcursorposfun on_move = glfwSetCursorPosCallback(window_.handle(), nullptr);
  ImGui_ImplGlfw_InitForOpenGL(window_.handle(), true);
  glfwSetCursorPosCallback(window_.handle(), on_move);
  window_.on_input([this](const InputEvent& event) { add(event); });
}

WidgetInput::~WidgetInput() {
  window_.on_input(nullptr);
  ImGui_ImplGlfw_Shutdown();
}

void WidgetInput::begin_frame() {
  ImGui_ImplGlfw_NewFrame();
  deliver();
}

#if IMGUI_VERSION_NUM >= 18700

void WidgetInput::add(const InputEvent& event) {
  if (event.kind != InputEvent::Kind::move) return;
  position_ = event.position;
  ImGui::GetIO().AddMousePosEvent(position_->x, position_->y);
}

void WidgetInput::deliver() {
  // The back end may also have asked GLFW for the pointer itself, and got it in the desktop's units.
  if (position_ && ImGui::GetIO().DisplayFramebufferScale.x != 1.0f) add({.position = *position_});
}

#else

void WidgetInput::add(const InputEvent& event) {
  if (event.kind != InputEvent::Kind::key || event.code != GLFW_KEY_UNKNOWN) queue_.push_back(event);
}

void WidgetInput::deliver() {
  ImGuiIO& io = ImGui::GetIO();
  io.InputQueueCharacters.clear();
  const auto has_control = [&] { return keys_[GLFW_KEY_LEFT_CONTROL] || keys_[GLFW_KEY_RIGHT_CONTROL]; };
  for (bool has_changed = false; !queue_.empty() && !has_changed; queue_.pop_front()) {
    const InputEvent& event = queue_.front();
    const auto code = static_cast<std::size_t>(event.code);
    if (event.kind == InputEvent::Kind::move) {
      position_ = event.position;
      continue;
    }
    if (event.kind == InputEvent::Kind::character) {
      io.AddInputCharacter(static_cast<unsigned>(event.code));
      continue;
    }
    // While text is typed, Shift and the keys of its characters need no frames of their own.
    const bool is_key = event.kind == InputEvent::Kind::key;
    const bool is_shift = event.code == GLFW_KEY_LEFT_SHIFT || event.code == GLFW_KEY_RIGHT_SHIFT;
    const bool only_types =
        is_key && io.WantTextInput && !has_control() && (event.code <= GLFW_KEY_WORLD_2 || is_shift);
    if (!only_types && !io.InputQueueCharacters.empty()) break;
    (is_key ? keys_.at(code) : buttons_.at(code)) = event.is_down;
    // A modifier counts only together with what follows it.
    has_changed = !only_types && (!is_key || event.code < GLFW_KEY_LEFT_SHIFT);
  }

  // This replaces what the back end has read, which is the state after the last event.
  if (position_ && (ImGui::IsMousePosValid() || !queue_.empty())) io.MousePos = {position_->x, position_->y};
  for (std::size_t button = 0; button < buttons_.size(); ++button) io.MouseDown[button] = buttons_[button];
  for (std::size_t key = 0; key < keys_.size(); ++key) io.KeysDown[key] = keys_[key];
  io.KeyCtrl = has_control();
  io.KeyShift = keys_[GLFW_KEY_LEFT_SHIFT] || keys_[GLFW_KEY_RIGHT_SHIFT];
  io.KeyAlt = keys_[GLFW_KEY_LEFT_ALT] || keys_[GLFW_KEY_RIGHT_ALT];
}

#endif

}  // namespace tandem::engine
