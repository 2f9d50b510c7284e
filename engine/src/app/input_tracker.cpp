#include "app/input_tracker.hpp"

#include <utility>

#include <glm/geometric.hpp>

namespace tandem::engine {
namespace {

/// How far a hand may slip during a click, in pixels at a scale of 1.
constexpr float click_slack = 3.0f;
constexpr std::chrono::milliseconds double_click_time(400);

void set_down(ButtonState& state, bool is_down) {
  (is_down ? state.pressed : state.released) = true;
  state.down = is_down;
}

}  // namespace

void InputTracker::move_pointer(glm::vec2 position, float scale) {
  state.motion += position - state.position;
  state.position = position;
  state.inside = true;
  has_strayed_ = has_strayed_ || glm::distance(position, state.press_position) > click_slack * scale;
}

void InputTracker::set_button(std::size_t button, bool is_down, float scale) {
  if (is_down && !state.dragging()) {
    // Motion before the button went down does not count as part of the drag.
    state.press_position = state.position;
    state.motion = glm::vec2(0.0f);
    has_strayed_ = false;
  }
  if (!is_down && button == 0) note_click(scale);
  set_down(state.buttons.at(button), is_down);
}

void InputTracker::set_key(KeyId key, bool is_down) { set_down(state.keys[key], is_down); }

void InputTracker::note_click(float scale) {
  const std::optional<Click> first = std::exchange(first_click_, std::nullopt);
  if (has_strayed_) return;
  state.clicked = true;
  // An event does not say when it happened. It may have been just after the last frame began, however slow
  // that frame was.
  if (first && taken_at_ - first->time < double_click_time &&
      glm::distance(first->position, state.position) <= click_slack * scale) {
    state.double_clicked = true;
  } else {
    first_click_ = {state.position, Clock::now()};
  }
}

InputState InputTracker::take() {
  InputState seen = state;
  // A press that ended within one slow frame still counts as down for that frame.
  const auto consume_edges = [](ButtonState& kept, ButtonState& given) {
    given.down = given.down || given.pressed;
    kept.pressed = kept.released = false;
  };
  for (std::size_t i = 0; i < seen.buttons.size(); ++i) consume_edges(state.buttons[i], seen.buttons[i]);
  for (auto& [id, key] : state.keys) {
    // A modifier that came up within the frame may have been held when another key went down.
    seen.keys[id].down = key.down || key.released;
    consume_edges(key, seen.keys[id]);
  }
  state.motion = glm::vec2(0.0f);
  state.scroll = 0.0f;
  state.clicked = state.double_clicked = false;
  state.dropped.clear();
  taken_at_ = Clock::now();
  return seen;
}

}  // namespace tandem::engine
