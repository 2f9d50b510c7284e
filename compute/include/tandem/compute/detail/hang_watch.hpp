#pragma once

#include <atomic>
#include <chrono>
#include <condition_variable>
#include <cstdint>
#include <functional>
#include <mutex>
#include <optional>
#include <string>
#include <string_view>
#include <thread>

#include <tandem/core/error.hpp>

namespace tandem::detail {

/// Notices that a Device's owner thread is stuck in the driver. Nothing can interrupt such a call, so a
/// thread of its own looks at the owner from time to time, and reports the hang in its place.
///
/// The driver counts as hung when the owner has been in one `Call` for the whole patience, and no command of
/// the kernel queue has ended meanwhile. While the watch looks or reports, the owner cannot begin or end a
/// `Call` or a `Pause`.
class HangWatch {
 public:
  /// The oldest command of the kernel queue that has not ended.
  struct Running {
    std::uint64_t ticket = 0;
    /// Empty if the command is no kernel.
    std::string kernel;
  };
  using RunningReader = std::function<std::optional<Running>()>;

  /// Marks a stretch of the owner's work that is spent in the driver. Such stretches may nest.
  class Call {
   public:
    /// The words complete "Tandem tried to `action` '`subject`'". Without an action, those of the enclosing
    /// Call hold. Their text must outlive this object.
    explicit Call(HangWatch& watch, std::string_view action = {}, std::string_view subject = {})
        : watch_(watch),
          outer_(watch.call_.load(std::memory_order_relaxed)),
          action_(action.empty() && outer_ != nullptr ? outer_->action_ : action),
          subject_(action.empty() && outer_ != nullptr ? outer_->subject_ : subject) {
      watch_.enter(this);
    }
    ~Call() { watch_.enter(outer_); }
    Call(const Call&) = delete;
    Call& operator=(const Call&) = delete;

   private:
    friend class HangWatch;
    HangWatch& watch_;
    const Call* outer_;
    std::string_view action_;
    std::string_view subject_;
  };

  /// Marks a stretch in which the watch does not look, even inside a Call. It is for waiting on the program's
  /// own code, and for changing what the RunningReader reads.
  class Pause {
   public:
    explicit Pause(HangWatch& watch) : watch_(watch), outer_(watch.call_.load(std::memory_order_relaxed)) {
      watch_.enter(nullptr);
    }
    ~Pause() { watch_.enter(outer_); }
    Pause(const Pause&) = delete;
    Pause& operator=(const Pause&) = delete;

   private:
    HangWatch& watch_;
    const Call* outer_;
  };

  /// With a `patience` of zero nothing is watched. `report` is called on the watch's thread, once for a hang.
  HangWatch(std::string device, std::chrono::milliseconds patience, std::function<void(const Error&)> report);
  ~HangWatch();

  /// `reader` is called on another thread, and may hang too. It is empty at first.
  void set_running_reader(RunningReader reader);

  /// Whether this thread is reporting a hang. It may then read a Device, and its Bridge, as the owner could.
  static bool stands_in_for_owner();

 private:
  // This and `watch` each store first and load second, so at least one of them sees the other. That keeps the
  // mutex out of every launch.
  void enter(const Call* call) {
    steps_.store(steps_.load(std::memory_order_relaxed) + 1, std::memory_order_relaxed);
    call_.store(call);
    if (is_looking_.load()) wait_until_it_has_looked();
  }
  void wait_until_it_has_looked();
  void watch();
  void report_hang(const Call& call, const std::optional<Running>& running) const;

  const std::string device_;
  const std::chrono::milliseconds patience_;
  const std::function<void(const Error&)> report_;
  std::atomic<const Call*> call_ = nullptr;
  /// Counts the beginnings and ends of Calls and Pauses.
  std::atomic<std::uint64_t> steps_ = 0;
  std::atomic<bool> is_looking_ = false;
  /// The watch holds it whenever it is awake. It guards the members below.
  std::mutex mutex_;
  RunningReader read_running_;
  bool is_closing_ = false;
  std::condition_variable closing_;
  std::thread thread_;
};

}  // namespace tandem::detail
