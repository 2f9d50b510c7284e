#include "app/resolution.hpp"

#include <algorithm>
#include <array>

namespace tandem::engine {
namespace {

/// Each has about two thirds of the pixels of the one before, down to a quarter of the width.
constexpr std::array resolution_steps{1.0f, 0.85f, 0.7f, 0.6f, 0.5f, 0.4f, 0.33f, 0.25f, 0.25f, 0.125f};
constexpr std::size_t steps_with_whole_window = 8;

}  // namespace

void Resolution::begin_frame(std::uint64_t frame, glm::ivec2 window, const detail::HardLimit& limit) {
  // The first frame's launches include those of the program's start-up, which do not come again.
  working_set_ = std::max(frame <= 1 ? 0 : working_set_, limit.working_set);
  const Bytes room = limit.bytes - std::min(limit.bytes, limit.fixed + working_set_);
  if (step_ != 0 && !promising_room_) promising_room_ = room + limit.fixed / 4;
  if (window.x < window_.x || window.y < window_.y || room > promising_room_.value_or(room)) {
    step_ = 0;
    promising_room_.reset();
  }
  window_ = window;
}

bool Resolution::leaves_room(const detail::HardLimit& limit) const {
  return limit.fixed + working_set_ + std::min(2 * mib, limit.bytes / 16) <= limit.bytes;
}

bool Resolution::lower() {
  if (step_ + 1 == resolution_steps.size()) return false;
  ++step_;
  promising_room_.reset();
  return true;
}

float Resolution::share() const { return resolution_steps.at(step_); }

Bytes Resolution::window_bytes() const {
  const float side = step_ < steps_with_whole_window ? 1.0f : share();
  const glm::ivec2 size(glm::vec2(window_) * side);
  return Bytes{8} * size.x * size.y;
}

}  // namespace tandem::engine
