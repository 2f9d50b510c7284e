#pragma once

#include <chrono>
#include <functional>
#include <optional>
#include <utility>
#include <vector>

#include <tandem/engine/view.hpp>

namespace tandem::engine {

/// The picks that one viewport makes after a frame has been drawn, for the frames that follow.
class Readouts {
 public:
  /// Returns the latest answer to the question that had this one's place in its frame.
  std::optional<Pick> ask(glm::vec2 pixel) {
    asked_.push_back(pixel);
    return asked_.size() <= answers_.size() ? answers_[asked_.size() - 1] : std::nullopt;
  }

  /// Answers the frame's questions if that need not wait for kernels, or if there has been no chance for a
  /// second.
  void answer(const std::function<bool()>& is_device_idle,
              const std::function<std::optional<Pick>(glm::vec2)>& pick) {
    const std::vector<glm::vec2> asked = std::exchange(asked_, {});
    const Clock::time_point now = Clock::now();
    if (!asked.empty() && now - answered_at_ < std::chrono::seconds(1) && !is_device_idle()) return;
    answered_at_ = now;
    answers_.clear();
    answers_.reserve(asked.size());
    for (const glm::vec2 pixel : asked) answers_.push_back(pick(pixel));
  }

 private:
  using Clock = std::chrono::steady_clock;

  std::vector<glm::vec2> asked_;
  std::vector<std::optional<Pick>> answers_;
  Clock::time_point answered_at_ = Clock::now();
};

}  // namespace tandem::engine
