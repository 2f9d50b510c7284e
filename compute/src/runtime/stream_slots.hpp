#pragma once

#include <condition_variable>
#include <deque>
#include <mutex>

#include <tandem/compute/detail/cl_memory.hpp>
#include <tandem/compute/stream.hpp>

namespace tandem::detail {

/// The slots of one stream, and its counters. This is all that producers share with the Device's thread, and
/// any thread may call it.
///
/// A slot is free, taken by a producer, committed, or claimed by the Device's thread for an upload. Whoever
/// has a slot owns its memory, so one that is taken outlives the Device.
class StreamSlots {
 public:
  using Clock = std::chrono::steady_clock;
  using Memory = std::shared_ptr<PinnedMemory>;
  struct Committed {
    Memory memory;
    std::uint64_t number = 0;
    double time = 0;
    Clock::time_point at;
  };

  StreamSlots(std::string name, std::vector<Memory> memories, WhenFull when_full);

  /// Null if the stream has closed or `stop` is requested.
  Memory take(const std::stop_token& stop);
  void commit(Memory memory, double time);
  void give_back(Memory memory);

  /// The oldest committed frame, which can then no longer be dropped.
  std::optional<Committed> claim(std::chrono::nanoseconds timeout);
  /// How many frames may be claimed at once, so that a producer that must not wait finds one to drop.
  std::size_t most_claimed() const { return when_full_ == WhenFull::wait ? all_.size() : all_.size() / 2; }
  /// Counts a claimed frame as received, and frees its slot.
  void receive(Committed frame);
  /// Says that the frames received so far are on the screen.
  void mark_shown();
  /// Counts the frames that are waiting as dropped, frees their slots, and ends every wait.
  void close(bool is_device_lost);
  /// The same with no call to the driver, which has hung. The slots leak.
  void abandon();

  Bytes frame_bytes() const { return counted_.frame_bytes; }
  std::size_t waiting() const;
  StreamStats stats() const;

 private:
  const WhenFull when_full_;
  const std::vector<std::weak_ptr<PinnedMemory>> all_;
  mutable std::mutex mutex_;
  std::condition_variable_any has_slot_;
  std::condition_variable has_frame_;
  std::vector<Memory> free_;
  std::deque<Committed> committed_;
  bool is_closed_ = false;
  std::vector<Memory> abandoned_;  // a hung Runtime is never destroyed, and so neither is this

  StreamStats counted_;
  // Each of these holds only the latest frames, oldest first.
  std::deque<Clock::time_point> receipts_;
  std::deque<Clock::time_point> unshown_commits_;
  std::deque<double> latencies_;
};

}  // namespace tandem::detail
