#include "overlay/costs.hpp"

#include <algorithm>
#include <array>
#include <functional>
#include <utility>

#include <tandem/compute/detail/device_calls.hpp>

#include "overlay/explanations.hpp"

namespace tandem::engine {
namespace {

/// Timing a view costs driver calls, so only the first frames of each period do.
constexpr std::uint64_t frames_that_time_views = 3;

}  // namespace

std::string_view to_string(CostKind kind) {
  constexpr std::array names{"kernel", "view", "transfer", "host"};
  return names.at(static_cast<std::size_t>(kind));
}

void CostMeter::observe(const Bridge& bridge, ViewTimer& views) {
  Journal& journal = detail::journal_of(bridge.device());
  // The first frame includes the program's start-up.
  if (journal.frame() == 0) return;
  if (std::exchange(last_frame_, journal.frame()) + 1 != journal.frame()) start_.reset();
  const std::uint64_t frames = start_ ? journal.frame() - start_->frame : 0;
  if (!start_ || costs_.empty() || frames == Journal::max_frames ||
      journal.now() - start_->time >= Milliseconds(500)) {
    Reading end{journal.frame(), journal.now(), bridge.device().stats(), bridge.status(),
                journal.kernel_totals()};
    Totals view_kernels = journal.take_view_totals();
    const Totals view_draws = views.take_draw_totals();
    if (start_) {
      costs_.clear();
      add_kernels(end);
      const auto timed = static_cast<double>(std::min(frames, frames_that_time_views));
      add_transfers_and_host(end, journal, add_views(std::move(view_kernels), view_draws, timed));
      std::ranges::stable_sort(costs_, std::greater(), &Cost::time);
    }
    start_ = std::move(end);
  }
  if (journal.frame() - start_->frame < frames_that_time_views) views.time_frame(journal.frame() + 1);
}

void CostMeter::add_kernels(const Reading& end) {
  const auto frames = static_cast<double>(end.frame - start_->frame);
  for (const auto& [name, total] : end.kernels) {
    const Total before = start_->kernels[name];
    if (total.count == before.count && total.time == before.time) continue;
    costs_.push_back({name, CostKind::kernel, (total.time - before.time) / frames,
                      static_cast<double>(total.count - before.count) / frames});
  }
}

Milliseconds CostMeter::add_views(Totals kernels, const Totals& draws, double frames) {
  Milliseconds drawing{};
  for (const auto& [name, total] : draws) {
    kernels[name].count += total.count;
    kernels[name].time += total.time;
    drawing += total.time;
  }
  for (const auto& [name, total] : kernels)
    costs_.push_back({name, CostKind::view, total.time / frames, static_cast<double>(total.count) / frames});
  return drawing / frames;
}

void CostMeter::add_transfers_and_host(const Reading& end, const Journal& journal,
                                       Milliseconds views_drawing) {
  const std::uint64_t count = end.frame - start_->frame;
  const auto frames = static_cast<double>(count);
  const auto first = journal.frames().end() - static_cast<std::ptrdiff_t>(count);
  RecentFrames mean;
  for (auto frame = first; frame != journal.frames().end(); ++frame) {
    const TimeSplit split = split_frame(*frame);
    mean.total += frame->total / frames;
    for (std::size_t i = 0; i < activity_count; ++i) mean.split.at(i) += split.at(i) / frames;
  }

  const MemoryStats& before = start_->memory;
  const MemoryStats& after = end.memory;
  const auto add = [&](const char* name, Activity activity, std::uint64_t calls, Bytes bytes) {
    if (calls == 0) return;
    costs_.push_back({name, CostKind::transfer, time_of(mean.split, activity),
                      static_cast<double>(calls) / frames, bytes / count});
  };
  const Bytes uploaded = after.uploaded - before.uploaded;
  const Bytes downloaded = after.downloaded - before.downloaded;
  add("restores", Activity::restore, after.restores - before.restores, uploaded);
  add(after.spills != before.spills ? "evictions, spills" : "evictions", Activity::eviction,
      after.evictions - before.evictions, downloaded);
  const auto copied = [](const TransportStatus& status) { return status.copied_to_gl + status.copied_to_cl; };
  add("hand-overs", Activity::hand_over, end.transport.hand_overs - start_->transport.hand_overs,
      copied(end.transport) - copied(start_->transport));
  if (after.restores != before.restores) {
    const Milliseconds time =
        time_of(mean.split, Activity::restore) + time_of(mean.split, Activity::eviction);
    transfer_time_ = 0.75 * transfer_time_ + time * frames;
    transfer_bytes_ = 0.75 * transfer_bytes_ + static_cast<double>(uploaded + downloaded);
  }

  costs_.push_back({"GL passes", CostKind::host,
                    std::max(time_of(mean.split, Activity::draw) - views_drawing, Milliseconds{})});
  costs_.push_back({"program", CostKind::host, program_time(mean.split, mean.total)});
}

std::optional<Milliseconds> CostMeter::time_per_byte() const {
  return transfer_bytes_ > 0.0 ? std::optional(transfer_time_ / transfer_bytes_) : std::nullopt;
}

}  // namespace tandem::engine
