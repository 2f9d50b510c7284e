#include <tandem/compute/detail/use_log.hpp>

#include <algorithm>
#include <optional>
#include <utility>

#include "planner/device_model.hpp"

namespace tandem {
namespace {

/// The least room that a log's frames can run in, and the room that holds all their buffers.
struct RoomRange {
  Bytes least = 0;
  Bytes most = 0;
};

RoomRange room_range(const UseLog& log) {
  RoomRange range;
  std::vector<bool> exists(log.buffers.size());
  Bytes existing = 0;
  Bytes working_set = 0;
  for (const std::vector<UseLog::Step>& frame : log.frames) {
    for (const UseLog::Step& step : frame) {
      if (step.event == UseLog::Event::write) continue;
      if (step.event == UseLog::Event::launch) {
        range = {std::max(range.least, working_set), std::max(range.most, existing)};
        working_set = 0;
        continue;
      }
      const bool is_used = step.event == UseLog::Event::use;
      const Bytes bytes = log.buffers[step.buffer].bytes;
      if (is_used) working_set += bytes;
      if (is_used != exists[step.buffer]) existing = is_used ? existing + bytes : existing - bytes;
      exists[step.buffer] = is_used;
    }
  }
  return range;
}

class LogPlayer {
 public:
  LogPlayer(const UseLog& log, Policy policy, Bytes room, RoomRange range)
      : log_(log), model_(policy), slots_(log.buffers.size()), leeway_(room - range.least) {
    model_.set_room(room);
    model_.set_spilling(range.most > room + log.host_budget);
  }

  /// Plays the frames from `first` up to `end`, and returns the totals of all that has been played.
  ReplayTotals play(std::size_t first, std::size_t end) {
    for (std::size_t frame = first; frame < end; ++frame) {
      for (const UseLog::Step& step : log_.frames[frame]) take(step);
      if (std::exchange(has_launched_, false)) model_.prefetch(leeway_);
      model_.end_frame();
    }
    return model_.totals();
  }

 private:
  void take(const UseLog::Step& step) {
    // A launch discards what it consumes before it prefetches.
    if (step.event != UseLog::Event::discard && std::exchange(has_launched_, false)) model_.prefetch(leeway_);
    if (step.event == UseLog::Event::launch) {
      model_.launch(uses_);
      has_launched_ = true;
      return uses_.clear();
    }
    std::optional<detail::Slot>& slot = slots_[step.buffer];
    if (!slot) slot = model_.add(log_.buffers[step.buffer].bytes, log_.buffers[step.buffer].priority);
    if (step.event == UseLog::Event::use) return uses_.push_back({*slot, step.access, step.finds_zeros});
    if (step.event == UseLog::Event::write) return model_.write(*slot);
    if (step.event == UseLog::Event::discard) return model_.discard(*slot);
    model_.drop(*slot);
    slot.reset();
  }

  const UseLog& log_;
  detail::DeviceModel model_;
  std::vector<std::optional<detail::Slot>> slots_;
  std::vector<detail::DeviceModel::Use> uses_;
  Bytes leeway_;
  bool has_launched_ = false;
};

// The frames are played twice. The first pass teaches the planner the loop. The first half of the second lets
// it recover from the jump back to the start, and the rest is measured.
Traffic traffic_within(const UseLog& log, Policy policy, Bytes room, RoomRange range) {
  // An even number of frames keeps a ping-pong in step across that jump.
  const std::size_t half = log.frames.size() / 2;
  if (half == 0) return {room};
  LogPlayer player(log, policy, room, range);
  player.play(0, 2 * half);
  const ReplayTotals before = player.play(0, half);
  const ReplayTotals after = player.play(half, 2 * half);
  return {room, (after.uploaded - before.uploaded) / half, (after.downloaded - before.downloaded) / half};
}

}  // namespace

Traffic predict_traffic(const UseLog& log, Policy policy, Bytes room) {
  const RoomRange range = room_range(log);
  return traffic_within(log, policy, std::max(room, range.least), range);
}

std::vector<Traffic> predict_traffic_curve(const UseLog& log, Policy policy, const std::stop_token& stop) {
  constexpr Bytes steps = 16;
  const RoomRange range = room_range(log);
  if (range.most == 0) return {};
  const Traffic unlimited = traffic_within(log, policy, range.most, range);
  std::vector<Traffic> curve;
  for (Bytes step = 0; curve.empty() || curve.back().moved() > unlimited.moved(); ++step) {
    if (stop.stop_requested()) return {};
    const Bytes room = range.least + (range.most - range.least) * step / steps;
    curve.push_back(step == steps ? unlimited : traffic_within(log, policy, room, range));
  }
  return curve;
}

}  // namespace tandem
