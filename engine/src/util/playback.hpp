#pragma once

#include <cstdint>

namespace tandem::engine {

/// Simulated time, which the user can pause and step.
struct Playback {
  bool paused = false;
  bool step_requested = false;

  // These describe the frame in progress.
  std::uint64_t frame = 0;
  bool advancing = true;
  float dt = 0.0f;
  double time = 0.0;

  /// Begins a frame. Time advances by `seconds` unless it is paused.
  void begin_frame(double seconds) {
    advancing = !paused || step_requested;
    step_requested = false;
    dt = advancing ? static_cast<float>(seconds) : 0.0f;
    if (advancing) time += seconds;
  }

  /// Pauses, and lets the next frame advance once.
  void step() { paused = step_requested = true; }
};

}  // namespace tandem::engine
