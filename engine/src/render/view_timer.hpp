#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include <tandem/compute/detail/journal.hpp>
#include <tandem/interop/bridge.hpp>

#include "scene/viewport_state.hpp"

namespace tandem::engine {

/// Finds what each view costs, in the frames that it is told to. The journal gets the views' kernels, and
/// this keeps the times of their GL calls.
class ViewTimer {
 public:
  /// How GL calls are timed.
  enum class Method {
    timestamps,  ///< By queries, which hold nothing up.
    finishing,   ///< By waiting for each view. A software renderer runs many draws in one sweep of its tiles.
  };

  /// `bridge` must outlive it.
  ViewTimer(Bridge& bridge, Method method) : bridge_(bridge), method_(method) {}
  ~ViewTimer();
  ViewTimer(const ViewTimer&) = delete;
  ViewTimer& operator=(const ViewTimer&) = delete;

  /// Has the frame of this number in the journal timed.
  void time_frame(std::uint64_t frame) { frame_ = frame; }
  /// Calls `add`, which adds the items of `view`. If this frame is timed, their callbacks are wrapped.
  void add_items(const ViewportState::PlacedView& view, Items& items, const std::function<void()>& add);
  /// Follows the last `add_items` of a viewport. Volumes that are cast together count as the first of them.
  void end_items(Items& items);
  /// Returns the time of each view's GL calls since the previous call. It waits for the last of those calls.
  Totals take_draw_totals();

 private:
  class Scope;
  /// The GL calls between two timestamps.
  struct Interval {
    std::string view;
    std::array<gl::Name, 2> queries{};
    /// The time within it that GL had to wait for a hand-over.
    Milliseconds idle{};
  };

  template <class Callback>
  void wrap(Callback& callback, const std::string& view, bool is_gl);

  Bridge& bridge_;
  Method method_;
  std::optional<std::uint64_t> frame_;
  std::optional<std::string> first_volume_;
  std::vector<Interval> intervals_;
  Totals draw_totals_;
};

}  // namespace tandem::engine
