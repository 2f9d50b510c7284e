#pragma once

#include <cstddef>
#include <cstdint>
#include <stop_token>
#include <vector>

#include <tandem/compute/access.hpp>
#include <tandem/compute/memory.hpp>

namespace tandem {

/// What some consecutive frames did with the buffers that can be evicted. It refers to nothing of the Device,
/// so any thread may replay it.
struct UseLog {
  /// With fewer frames, the planner could not learn the loop in a replay.
  static constexpr std::size_t least_frames = 4;
  /// These two bound the time that a replay takes.
  static constexpr std::size_t enough_steps = 1 << 15;
  static constexpr std::size_t most_steps_in_a_frame = 1 << 19;

  struct Buffer {
    Bytes bytes = 0;
    Priority priority = Priority::normal;
  };
  enum class Event : std::uint8_t {
    use,      ///< The next launch takes the buffer.
    launch,   ///< That launch is queued.
    write,    ///< The host replaces the buffer's contents.
    discard,  ///< The buffer's contents are dead.
    drop,     ///< The buffer is gone.
  };
  struct Step {
    Event event = Event::use;
    std::uint32_t buffer = 0;  ///< An index into `buffers`.
    Access access = Access::read;
    bool finds_zeros = false;  ///< The buffer holds zeros, so restoring it uploads nothing.
  };

  bool is_full() const { return frames.size() >= least_frames && steps + frames.size() >= enough_steps; }

  std::vector<Buffer> buffers;
  std::vector<std::vector<Step>> frames;
  /// The number of steps in all frames.
  std::size_t steps = 0;
  /// What fits neither the device nor this much host memory goes to the disk.
  Bytes host_budget = 0;
};

/// What a frame would move, on average, if the budget left `room` for the buffers that can be evicted.
struct Traffic {
  Bytes room = 0;
  Bytes uploaded = 0;
  Bytes downloaded = 0;

  Bytes moved() const { return uploaded + downloaded; }
};

/// Replays the log through the planner and a model of the prefetcher, as a loop that has run for a while.
/// Room that is less than a launch needs counts as that much, since the budget would rise to the floor.
Traffic predict_traffic(const UseLog& log, Policy policy, Bytes room);

/// Predicts the traffic in even steps, from the least room that the frames can run in to the knee: the room
/// beyond which more saves nothing. It is empty if the log has no launch, or if it is told to `stop`.
std::vector<Traffic> predict_traffic_curve(const UseLog& log, Policy policy,
                                           const std::stop_token& stop = {});

}  // namespace tandem
