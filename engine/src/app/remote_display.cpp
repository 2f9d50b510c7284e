#include "app/remote_display.hpp"

#include <imgui.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <cfloat>
#include <cmath>
#include <utility>

#include <tandem/core/detail/make_error.hpp>

namespace tandem::engine {
namespace {

/// The keys that edit a text field.
constexpr std::array<std::pair<KeyId, ImGuiKey>, 8> editing_keys{{{Key::left, ImGuiKey_LeftArrow},
                                                                  {Key::right, ImGuiKey_RightArrow},
                                                                  {Key::up, ImGuiKey_UpArrow},
                                                                  {Key::down, ImGuiKey_DownArrow},
                                                                  {Key::enter, ImGuiKey_Enter},
                                                                  {Key::escape, ImGuiKey_Escape},
                                                                  {Key::backspace, ImGuiKey_Backspace},
                                                                  {'a', ImGuiKey_A}}};

bool are_equal_from_column(const Picture& a, const Picture& b, int column) {
  if (a.width != b.width || a.height != b.height) return false;
  for (std::ptrdiff_t y = 0; y < a.height; ++y) {
    const std::ptrdiff_t first = y * a.width + std::min(column, a.width);
    if (!std::equal(a.pixels.begin() + first, a.pixels.begin() + (y + 1) * a.width, b.pixels.begin() + first))
      return false;
  }
  return true;
}

}  // namespace

const InputState& RemoteDisplay::poll() {
  typed_.clear();
  had_events_ = !events_.empty();
  for (bool has_ended = false; !events_.empty() && !has_ended; events_.pop_front()) {
    // A widget must get what has been typed or dragged before the key or the release that ends that.
    const bool has_dragged = tracker_.state.dragging() && tracker_.state.motion != glm::vec2(0.0f);
    if (events_.front().ends_frame && (has_dragged || !typed_.empty())) break;
    events_.front().apply(*this);
    has_ended = events_.front().ends_frame;
  }
  const auto now = std::chrono::steady_clock::now();
  seconds_since_poll_ = std::chrono::duration<float>(now - std::exchange(polled_at_, now)).count();
  return input_ = tracker_.take();
}

void RemoteDisplay::tell_widgets() const {
  ImGuiIO& io = ImGui::GetIO();
  io.DeltaTime = std::clamp(seconds_since_poll_, 1e-4f, 1.0f);
  io.AddInputCharactersUTF8(typed_.c_str());
  const glm::vec2 position = input_.inside || input_.dragging() ? input_.position : glm::vec2(-FLT_MAX);
  const auto is_held = [&](KeyId key) { return input_.key(key).down && !input_.key(key).released; };
#if IMGUI_VERSION_NUM >= 18900
  // The events are spread over the frames already.
  io.ConfigInputTrickleEventQueue = false;
  io.AddMousePosEvent(position.x, position.y);
  if (input_.scroll != 0.0f) io.AddMouseWheelEvent(0.0f, input_.scroll);
  for (int button = 0; button < 3; ++button) io.AddMouseButtonEvent(button, input_.buttons[button].down);
  for (const auto& [key, imgui_key] : editing_keys) io.AddKeyEvent(imgui_key, is_held(key));
  io.AddKeyEvent(ImGuiMod_Ctrl, is_held(Key::control));
  io.AddKeyEvent(ImGuiMod_Shift, is_held(Key::shift));
#else
  io.MousePos = {position.x, position.y};
  io.MouseWheel = input_.scroll;
  for (int button = 0; button < 3; ++button) io.MouseDown[button] = input_.buttons[button].down;
  for (int slot = 0; const auto& [key, imgui_key] : editing_keys) {
    io.KeyMap[imgui_key] = slot;
    io.KeysDown[slot++] = is_held(key);
  }
  io.KeyCtrl = is_held(Key::control);
  io.KeyShift = is_held(Key::shift);
#endif
}

void RemoteDisplay::show(Picture picture, int overlay_width, bool is_refined) {
  is_unchanged_ = are_equal_from_column(picture_, picture, overlay_width);
  is_refined_ = is_refined;
  picture_ = std::move(picture);
}

}  // namespace tandem::engine

namespace tandem {

using engine::RemoteDisplay;

RemoteScreen::RemoteScreen() : display_(std::make_unique<RemoteDisplay>()) {}

RemoteScreen::~RemoteScreen() = default;

void RemoteScreen::resize(glm::ivec2 size, float scale) {
  if (std::min(size.x, size.y) < 1 || std::max(size.x, size.y) > 16384 || !std::isfinite(scale)) {
    throw make_error(ErrorCode::invalid_argument, "RemoteScreen",
                     "a screen cannot be {}x{} at a scale of {}. Each side has from 1 to 16384 pixels.",
                     size.x, size.y, scale);
  }
  display_->events_.push_back({[=](RemoteDisplay& display) {
    display.size = size;
    display.scale = scale;
  }});
}

void RemoteScreen::move_pointer(glm::vec2 pixel) {
  if (!std::isfinite(pixel.x + pixel.y)) return;
  display_->events_.push_back(
      {[=](RemoteDisplay& display) { display.tracker_.move_pointer(pixel, display.scale); }});
}

void RemoteScreen::leave() {
  display_->events_.push_back({[](RemoteDisplay& display) { display.tracker_.state.inside = false; }});
}

void RemoteScreen::set_button(MouseButton button, bool is_down) {
  const auto apply = [=](RemoteDisplay& display) {
    display.tracker_.set_button(static_cast<std::size_t>(button), is_down, display.scale);
  };
  display_->events_.push_back({apply, true});
}

void RemoteScreen::scroll(float notches) {
  if (!std::isfinite(notches)) return;
  display_->events_.push_back({[=](RemoteDisplay& display) { display.tracker_.state.scroll += notches; }});
}

void RemoteScreen::set_key(char character, bool is_down) {
  const auto key = static_cast<char>(std::tolower(static_cast<unsigned char>(character)));
  display_->events_.push_back(
      {[=](RemoteDisplay& display) { display.tracker_.set_key(key, is_down); }, true});
}

void RemoteScreen::set_key(Key named, bool is_down) {
  display_->events_.push_back(
      {[=](RemoteDisplay& display) { display.tracker_.set_key(named, is_down); }, true});
}

void RemoteScreen::type(std::string text) {
  display_->events_.push_back({[text = std::move(text)](RemoteDisplay& display) { display.typed_ += text; }});
}

const Picture& RemoteScreen::picture() const { return display_->picture_; }

bool RemoteScreen::is_at_rest() const {
  return is_refined() && display_->is_unchanged_ && !display_->had_events_ && display_->events_.empty();
}

bool RemoteScreen::is_refined() const { return display_->is_refined_; }

}  // namespace tandem
