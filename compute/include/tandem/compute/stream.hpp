#pragma once

#include <algorithm>
#include <chrono>
#include <cstdint>
#include <iterator>
#include <memory>
#include <optional>
#include <span>
#include <stop_token>
#include <string>
#include <utility>
#include <vector>

#include <tandem/compute/device.hpp>

namespace tandem {

namespace detail {
class StreamSlots;
struct TakenSlot;
}  // namespace detail

/// What `take` does when every slot holds a frame that the program has yet to receive.
enum class WhenFull {
  drop_oldest,  ///< Drops the oldest frame whose upload has not begun. The producer never waits for the
                ///< program.
  wait,         ///< Waits for a slot. No frame is lost.
};

/// How a stream buffers its frames.
struct StreamOptions {
  /// How many frames can be on their way, from 2 to 65,536. Each takes pinned host memory, outside the host
  /// budget.
  std::size_t slots = 8;
  /// What happens once they are all in use.
  WhenFull when_full = WhenFull::wait;
};

/// A stream's counters at one moment. Each frame that was committed is received, dropped or waiting.
struct StreamStats {
  std::string name;             ///< The name that the stream was given.
  Bytes frame_bytes = 0;        ///< The size of one frame.
  std::uint64_t committed = 0;  ///< The frames that producers have committed.
  std::uint64_t received = 0;   ///< Those that the program has got.
  std::uint64_t dropped = 0;    ///< Those that it will never get.
  double rate = 0;              ///< The frames received in a second, lately.
  /// @{
  /// The seconds from a commit to the end of the frame that received it, which follows the swap. They cover
  /// the latest 4,096 frames.
  double median_latency = 0;
  double p99_latency = 0;
  double max_latency = 0;
  /// @}
};

/// The counters of all the Device's streams, oldest first.
std::vector<StreamStats> streams_of(const Device& device);

/// Pinned memory for one frame, which belongs to the thread that took it. Dropping it gives it back unused.
class UntypedStreamSlot {
 public:
  /// An empty slot, whose use throws `closed`.
  UntypedStreamSlot() = default;

  /// The memory to fill. It holds some earlier frame, and is valid until `commit`, even if the Device closes.
  std::span<std::byte> bytes() const;
  /// Hands the frame to the stream, and leaves this empty. `time` is yours, and comes back with the frame.
  void commit(double time);
  /// Whether it has memory to fill.
  explicit operator bool() const { return taken_ != nullptr; }

 private:
  friend class UntypedStream;
  struct GiveBack {
    void operator()(detail::TakenSlot* taken) const;
  };

  std::unique_ptr<detail::TakenSlot, GiveBack> taken_;
};

/// A slot for a frame of T.
template <class T>
class StreamSlot : public UntypedStreamSlot {
 public:
  /// An empty slot, whose use throws `closed`.
  StreamSlot() = default;
  /// Treats the bytes as an array of T.
  explicit StreamSlot(UntypedStreamSlot slot) : UntypedStreamSlot(std::move(slot)) {}

  /// The elements to fill.
  std::span<T> values() const { return detail::as_elements<T>(bytes()); }
};

/// One frame that has arrived on the device.
template <class Memory>
struct StreamFrame {
  /// A managed buffer of its own, which no later frame is written to. Keep it for as long as you like.
  Memory values;
  /// Its place among the commits, from 0. A gap means that frames were dropped.
  std::uint64_t number = 0;
  /// What the producer passed to `commit`.
  double time = 0;
};

/// Carries frames of bytes from other threads to the device, whole and in the order of their commits. Copies
/// of the handle share the stream. `take` and `stats` may be called on any thread, and the rest only on the
/// Device's.
class UntypedStream {
 public:
  /// An empty handle, whose use throws `closed`.
  UntypedStream() = default;
  /// Pins the slots. Throws `invalid_argument` for empty frames or a wrong number of slots, and `too_large`
  /// if they would take more than half of the host's memory.
  UntypedStream(Device& device, std::string name, Bytes frame_bytes, const StreamOptions& options = {});

  /// A slot to fill. It is empty once `stop` is requested or the Device has closed, which also end any wait.
  UntypedStreamSlot take(const std::stop_token& stop = {}) const;
  /// The oldest frame that has been committed, or nothing if there is none within `timeout`. It waits for
  /// that frame's upload, and starts those of the frames behind it, which then overlap with your kernels. If
  /// it throws, the frame stays in the stream.
  std::optional<StreamFrame<UntypedBuffer>> next(std::chrono::nanoseconds timeout = {}) const;
  /// How many frames have been committed, and neither received nor dropped.
  std::size_t waiting() const;
  /// Its counters.
  StreamStats stats() const;

 private:
  detail::StreamSlots& slots() const;

  std::shared_ptr<detail::HandleState> state_;
  std::shared_ptr<detail::StreamSlots> slots_;
};

/// Carries frames of T from other threads to the device, as UntypedStream describes.
///
/// @code
/// const tandem::Stream<std::uint16_t> camera(app.device(), "camera", width * height);
/// const std::jthread grabber([camera](const std::stop_token& stop) {
///   while (auto slot = camera.take(stop)) slot.commit(grab_into(slot.values()));
/// });
/// for (tandem::Frame& frame : app.frames()) {
///   for (const auto& shot : camera.arrivals()) program["correct"].run(width * height, shot.values, image);
/// }
/// @endcode
template <class T>
class Stream : public UntypedStream {
 public:
  /// One of its frames.
  using Frame = StreamFrame<Buffer<T>>;

  /// Some frames, for a range-based `for`. Each is received when the loop comes to it.
  class Arrivals {
   public:
    /// Receives the first.
    Arrivals begin() const {
      Arrivals first = *this;
      return ++first;
    }
    /// What follows the last.
    static std::default_sentinel_t end() { return {}; }
    /// The frame that was received last.
    const Frame& operator*() const { return frame_; }
    /// Lets go of that frame, and receives the next.
    Arrivals& operator++() {
      frame_ = {};
      if (left_ == 0) return *this;
      --left_;
      frame_ = stream_.next(std::exchange(timeout_, {})).value_or(Frame{});
      return *this;
    }
    /// Whether there was no next.
    bool operator==(std::default_sentinel_t) const { return !frame_.values; }

   private:
    friend class Stream;
    Arrivals(const Stream& stream, std::chrono::nanoseconds timeout)
        : stream_(stream), timeout_(timeout), left_(std::max<std::size_t>(stream.waiting(), 1)) {}

    Stream stream_;
    std::chrono::nanoseconds timeout_;
    std::size_t left_;
    Frame frame_;
  };

  /// An empty handle, whose use throws `closed`.
  Stream() = default;
  /// A stream whose frames each have `count` elements.
  Stream(Device& device, std::string name, std::size_t count, const StreamOptions& options = {})
      : UntypedStream(device, std::move(name), detail::bytes_of(count, sizeof(T)), options) {}

  /// As UntypedStream::take.
  StreamSlot<T> take(const std::stop_token& stop = {}) const {
    return StreamSlot<T>(UntypedStream::take(stop));
  }
  /// As UntypedStream::next.
  std::optional<Frame> next(std::chrono::nanoseconds timeout = {}) const {
    const std::optional<StreamFrame<UntypedBuffer>> frame = UntypedStream::next(timeout);
    if (!frame) return std::nullopt;
    return Frame{Buffer<T>(frame->values), frame->number, frame->time};
  }
  /// As many frames as are waiting now, or else one that comes within `timeout`. Unlike a loop over `next`,
  /// this ends however fast the producer is.
  Arrivals arrivals(std::chrono::nanoseconds timeout = {}) const { return {*this, timeout}; }
};

}  // namespace tandem
