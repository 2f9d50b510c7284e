#pragma once

#include <array>
#include <chrono>
#include <cstdint>
#include <deque>
#include <functional>
#include <map>
#include <string>
#include <string_view>
#include <utility>

#include <tandem/core/bytes.hpp>

namespace tandem {

using Milliseconds = std::chrono::duration<double, std::milli>;

/// The categories that a frame's time is divided into.
enum class Activity { kernel, restore, eviction, hand_over, wait, draw };
inline constexpr std::size_t activity_count = 6;

std::string_view to_string(Activity activity);

/// One thing that happened, and why.
struct JournalEntry {
  Activity activity = Activity::wait;
  std::string text;  ///< For people, with the cause: "evicted 'field' for 'vertices'".
  Bytes bytes = 0;
  std::uint64_t frame = 0;
  Milliseconds start{};  ///< Since the journal began.
  Milliseconds duration{};
  bool on_device = false;  ///< Timed by the device, so it overlaps what the host did.
  std::string view;        ///< For a kernel, the view that launched it, if views are being timed.
};

/// How often something ran, and for how long in all.
struct Total {
  std::uint64_t count = 0;
  Milliseconds time{};

  void add(Milliseconds duration) {
    ++count;
    time += duration;
  }
};
using Totals = std::map<std::string, Total, std::less<>>;

/// Where one frame's time went.
struct FrameTimes {
  std::uint64_t frame = 0;
  Milliseconds start{};
  Milliseconds total{};
  /// The owner thread's time, by Activity. Each moment counts once, so the sum is at most `total`.
  std::array<Milliseconds, activity_count> host{};
  /// The device's time in kernels and transfers, by Activity. Only while profiling, and a few frames late.
  std::array<Milliseconds, activity_count> device{};
};

/// A bounded record of recent frames and of what happened in them. Every layer writes to it.
class Journal {
 public:
  static constexpr std::size_t max_entries = 16384;
  static constexpr std::size_t max_frames = 600;
  using Listener = std::function<void(const JournalEntry&)>;

  /// Charges the time until its destruction to one activity, less the time of any spans nested in it.
  class Span {
   public:
    /// If it is given `text`, the span also becomes an entry of the journal.
    Span(Journal& journal, Activity activity, std::string text = {}, Bytes bytes = 0);
    ~Span();
    Span(const Span&) = delete;
    Span& operator=(const Span&) = delete;

   private:
    Journal& journal_;
    Span* outer_;
    JournalEntry entry_;
    Milliseconds inner_{};
  };

  Milliseconds now() const { return std::chrono::steady_clock::now() - origin_; }
  /// The number of the frame in progress, from 0.
  std::uint64_t frame() const { return current_.frame; }
  /// The times of the frame in progress, from the spans that have ended.
  const FrameTimes& current() const { return current_; }
  /// The recent entries, oldest first.
  const std::deque<JournalEntry>& entries() const { return entries_; }
  /// Finished frames, oldest first.
  const std::deque<FrameTimes>& frames() const { return frames_; }

  /// The launches of each kernel that were queued while profiling, and the device's time in those that have
  /// ended.
  const Totals& kernel_totals() const { return kernel_totals_; }
  /// Returns the same for the kernels of each view that have ended since the previous call.
  Totals take_view_totals() { return std::exchange(view_totals_, {}); }

  /// Names the view whose work is queued from now on. An empty name means the program's own work.
  void set_view(std::string_view view) { view_ = view; }
  /// Returns the entry for a command that is about to be queued, for the caller to time and then `add`.
  JournalEntry begin_command(Activity activity, std::string_view text, Bytes bytes);
  /// Records something that took no time worth measuring.
  void note(Activity activity, std::string text, Bytes bytes = 0);
  /// Records an entry whose times the caller has measured.
  void add(JournalEntry entry);
  /// `listener` sees every entry, also those that the bound later drops. It must not throw.
  void set_listener(Listener listener) { listener_ = std::move(listener); }
  /// Called by `Device::end_frame`.
  void end_frame();

 private:
  std::chrono::steady_clock::time_point origin_ = std::chrono::steady_clock::now();
  std::deque<JournalEntry> entries_;
  std::deque<FrameTimes> frames_;
  FrameTimes current_;
  Totals kernel_totals_;
  Totals view_totals_;
  std::string view_;
  Span* innermost_ = nullptr;
  Listener listener_;
};

}  // namespace tandem
