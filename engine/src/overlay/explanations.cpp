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

Milliseconds program_time(const TimeSplit& split, Milliseconds total) {
  for (const Milliseconds part : split) total -= part;
  return std::max(total, Milliseconds{});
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
  return text;
}

std::string explain_budget_cause(const MemoryStats& memory, const MemoryOptions& asked) {
  const std::optional<Bytes> wish = asked.budget.resolve(memory.capacity);
  const std::string budget = format_bytes(memory.budget);
  if (memory.budget_cause == BudgetCause::floor)
    return fmt::format("The budget has risen to {}, since a frame cannot run in less.", budget);
  if (memory.budget_cause == BudgetCause::driver_refusal)
    return fmt::format("The driver refused more than {}.", budget);
  if (!wish || *wish <= memory.budget) return {};
  if (memory.budget_cause == BudgetCause::free_reading)
    return fmt::format("Only {} of the {} asked for is free.", budget, format_bytes(*wish));
  return fmt::format("The device has only {}.", budget);
}

std::string explain_disk(const MemoryStats& memory, const MemoryOptions& asked, const DeviceInfo& device) {
  if (memory.disk == 0) return {};
  const std::string start = "Evicted data goes to the disk, as ";
  if (memory.host_budget == 0 && asked.host_budget.is_automatic() && device.shares_host_memory)
    return start + "this device's memory is the host's own. Set a host budget.";
  if (memory.host_budget == 0) return start + "the host budget is 0.";
  // A buffer that was spilled stays on the disk until it is used again.
  if (memory.host + memory.disk <= memory.host_budget)
    return "The data on the disk went there when the host budget had no room for it.";
  return fmt::format("{}it does not all fit the host budget of {}.", start, format_bytes(memory.host_budget));
}

std::string format_time(Milliseconds time) {
  return fmt::format("{:.{}f} ms", time.count(), time.count() < 1.0 ? 2 : time.count() < 10.0 ? 1 : 0);
}

}  // namespace tandem::engine
