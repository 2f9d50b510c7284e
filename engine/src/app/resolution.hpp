#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>

#include <glm/vec2.hpp>

#include <tandem/compute/detail/tuning.hpp>

namespace tandem::engine {

/// Chooses the resolution of a window whose full picture would pass the budget's hard limit. It calls no
/// driver.
///
/// What a picture takes depends on its views, so the resolution is found by trial: it falls a step each time
/// that the frame does not fit, and starts from the top again when there is clearly more room than there was.
class Resolution {
 public:
  /// Call it after the loop's body, and before drawing.
  void begin_frame(std::uint64_t frame, glm::ivec2 window, const detail::HardLimit& limit);
  /// Whether what is on the device after drawing leaves room for the program's launches and for the overlay.
  bool leaves_room(const detail::HardLimit& limit) const;
  /// Takes a step down. Returns false if it is at the lowest.
  bool lower();

  /// The share of the window's width and height to draw.
  float share() const;
  /// What to charge for the window's own buffers. The window system sizes those, so they are charged in full
  /// for as long as any picture fits beside them.
  Bytes window_bytes() const;

 private:
  std::size_t step_ = 0;
  glm::ivec2 window_{0};
  /// The largest working set of the program's own launches.
  Bytes working_set_ = 0;
  /// The room that would have to be spare for a higher step to be worth another try.
  std::optional<Bytes> promising_room_;
};

}  // namespace tandem::engine
