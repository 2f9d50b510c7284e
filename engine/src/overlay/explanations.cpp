#include "overlay/explanations.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace tandem::engine {
namespace {

constexpr std::size_t slot(Activity activity) { return static_cast<std::size_t>(activity); }

}  // namespace

TimeSplit split_frame(const FrameTimes& frame) {
  TimeSplit split = frame.host;
  Milliseconds& waiting = split[slot(Activity::wait)];
  for (const Activity activity : {Activity::kernel, Activity::restore, Activity::eviction}) {
    const Milliseconds device_only = frame.device[slot(activity)] - frame.host[slot(activity)];
    const Milliseconds attributed =
        std::clamp(device_only, Milliseconds{}, std::max(waiting, Milliseconds{}));
    split[slot(activity)] += attributed;
    waiting -= attributed;
  }
  return split;
}

RecentFrames recent_frames(const std::deque<FrameTimes>& frames) {
  RecentFrames recent;
  double count = 0.0;
  for (auto frame = frames.rbegin(); frame != frames.rend() && recent.total < Milliseconds(1000);
       ++frame, ++count) {
    if (frame->frame == 0 && count > 0.0) break;
    const TimeSplit split = split_frame(*frame);
    recent.total += frame->total;
    for (std::size_t i = 0; i < activity_count; ++i) recent.split[i] += split[i];
  }
  recent.total /= std::max(count, 1.0);
  for (Milliseconds& time : recent.split) time /= std::max(count, 1.0);
  return recent;
}

std::string explain_budget(const MemoryStats& memory, const RecentFrames& recent) {
  std::string text = fmt::format("This loop needs {}", format_bytes(memory.needed));
  if (memory.needed <= memory.budget) {
    text += ", and fits.";
  } else {
    const Milliseconds cost = recent.split[slot(Activity::restore)] + recent.split[slot(Activity::eviction)];
    text += fmt::format("; the budget is {}, costing {} a frame.", format_bytes(memory.budget),
                        format_time(cost));
  }
  if (memory.budget_cause == BudgetCause::floor)
    text += " The budget stops at the floor: this much cannot be evicted.";
  if (memory.budget_cause == BudgetCause::driver_refusal)
    text += " The driver refused more than this budget.";
  return text;
}

std::string format_time(Milliseconds time) {
  return fmt::format("{:.{}f} ms", time.count(), time.count() < 1.0 ? 2 : time.count() < 10.0 ? 1 : 0);
}

}  // namespace tandem::engine
