#include "planner/planner.hpp"

#include <utility>

namespace tandem::detail {

void Planner::set_policy(Policy policy) {
  policy_ = policy;
  for (Slot slot = 0; slot < buffers_.size(); ++slot) requeue(slot);
}

Slot Planner::add() {
  if (free_slots_.empty()) {
    buffers_.emplace_back();
    return static_cast<Slot>(buffers_.size() - 1);
  }
  const Slot slot = free_slots_.back();
  free_slots_.pop_back();
  return slot;
}

void Planner::remove(Slot slot) {
  buffers_[slot] = {.awaits_requeue = buffers_[slot].awaits_requeue};
  requeue(slot);
  free_slots_.push_back(slot);
}

void Planner::set_resident(Slot slot, bool resident) {
  buffers_[slot].resident = resident;
  requeue(slot);
}

void Planner::set_held(Slot slot, bool held) {
  buffers_[slot].held = held;
  requeue(slot);
}

void Planner::set_priority(Slot slot, Priority priority) {
  buffers_[slot].priority = priority;
  requeue(slot);
  update_packed_copy(buffers_[slot]);
}

void Planner::set_packable(Slot slot, bool packable) {
  buffers_[slot].packable = packable;
  requeue(slot);
}

void Planner::set_packed_copy(Slot original, std::optional<Slot> copy) {
  buffers_[original].packed_copy = copy;
  requeue(original);
  update_packed_copy(buffers_[original]);
}

void Planner::update_packed_copy(const Tracked& original) {
  if (!original.packed_copy) return;
  Tracked& copy = buffers_[*original.packed_copy];
  copy.history = original.history;
  copy.forecast = original.forecast;
  copy.priority = original.priority;
  copy.is_written_by_host = original.is_written_by_host;
  copy.is_archived = original.is_archived;
  requeue(*original.packed_copy);
}

void Planner::record_launch(std::span<const SlotUse> uses) {
  if (uses.empty()) return;
  ++now_;
  for (const auto [slot, overwrites] : uses) {
    Tracked& buffer = buffers_[slot];
    UseHistory& history = buffer.history;
    bool is_going_back = false;
    if (history.ever_used() && !history.ever_reused()) {
      // If buffers get their second use in the reverse order of their first, the program is scrubbing back
      // and not looping, so this gap will not repeat.
      is_going_back = history.last_use() < latest_first_use_ && latest_second_use_ != now_;
      latest_first_use_ = history.last_use();
      latest_second_use_ = now_;
    }
    const bool is_replaced = overwrites || buffer.host_write_frame;
    follow_ring(slot, is_replaced);
    history.record(now_, is_replaced, buffer.missed || !is_expected(slot));
    buffer.forecast = is_going_back ? Forecast{} : history.forecast(latest_second_use_ - latest_first_use_);
    buffer.missed = false;
    buffer.resident ? requeue_later(slot) : requeue(slot);
    update_packed_copy(buffer);
  }
}

void Planner::follow_ring(Slot slot, bool overwrites) {
  constexpr FrameNumber shortest_ring = 4;
  Tracked& buffer = buffers_[slot];
  const std::optional<FrameNumber> host_write = std::exchange(buffer.host_write_frame, std::nullopt);
  const bool was_listed = buffer.is_in_ring && buffer.use_frame == frame_;
  if (overwrites) buffer.is_written_by_host = host_write.has_value();
  if (overwrites && buffer.overwrite_frame != frame_) {
    // A ring's first lap fills new buffers while the loop runs, and uses each at once.
    buffer.is_in_ring = buffer.overwrite_frame
                            ? frame_ - *buffer.overwrite_frame >= shortest_ring
                            : frame_ != 0 && !buffer.use_frame && host_write.value_or(frame_) == frame_;
    buffer.overwrite_frame = frame_;
    buffer.laps_read_later = std::exchange(buffer.later_frames, 0) != 0 ? buffer.laps_read_later + 1 : 0;
  } else if (buffer.use_frame != frame_) {
    ++buffer.later_frames;
  }
  if (buffer.use_frame != frame_) buffer.is_used_each_frame = buffer.use_frame == frame_ - 1;
  buffer.use_frame = frame_;
  buffer.is_archived = false;
  if (buffer.is_in_ring && !was_listed) ring_uses_.push_back(slot);
}

void Planner::update_archived(Tracked& buffer) const {
  const bool is_in_loop =
      buffer.is_used_each_frame && buffer.later_frames >= 2 && buffer.use_frame >= frame_ - 1;
  // A user's scrubs may fall alike in two laps, which is not yet a pattern of the loop.
  const bool is_read_again = buffer.later_frames >= 2 || buffer.laps_read_later >= 3;
  const bool is_due_to_be_read = buffer.forecast.reliable
                                     ? is_read_again && !buffer.history.is_overwritten_at(buffer.forecast.due)
                                     : is_in_loop;
  buffer.is_archived = buffer.is_in_ring && !is_due_to_be_read;
}

void Planner::end_frame() {
  if (std::exchange(frame_start_, now_) == now_) return;
  ++frame_;
  for (const Slot slot : ring_uses_) {
    if (buffers_[slot].forecast.due == 0 && !buffers_[slot].forecast.abandoned) continue;  // asked for since
    update_archived(buffers_[slot]);
    requeue(slot);
    update_packed_copy(buffers_[slot]);
  }
  ring_uses_.clear();
}

void Planner::expect_now(Slot slot) {
  buffers_[slot].is_archived = false;
  buffers_[slot].forecast = {.due = 0, .expires = now_ + 1 + buffers_.size(), .abandoned = false};
  requeue(slot);
  update_packed_copy(buffers_[slot]);
}

void Planner::forget_uses(Slot slot) {
  buffers_[slot].history = {};
  buffers_[slot].forecast = {};
  requeue(slot);
  update_packed_copy(buffers_[slot]);
}

std::optional<Slot> Planner::victim() {
  for (const Slot slot : to_requeue_) {
    buffers_[slot].awaits_requeue = false;
    requeue(slot);
  }
  to_requeue_.clear();
  revise_expired();
  if (victims_.empty()) return std::nullopt;
  return victims_.top().id;
}

std::optional<Slot> Planner::victim_for_prefetch(Slot wanted) {
  const std::optional<Slot> slot = victim();
  if (!slot) return std::nullopt;
  const Tracked& leaving = buffers_[*slot];
  const Tracked& arriving = buffers_[wanted];
  const bool is_needed_later =
      !is_expected(*slot) || leaving.is_archived || leaving.forecast.due > arriving.forecast.due;
  return is_needed_later && leaving.priority <= arriving.priority ? slot : std::nullopt;
}

std::span<const Slot> Planner::upcoming(std::size_t count) {
  while (!arrivals_.empty() && !is_expected(arrivals_.top().id)) arrivals_.erase(arrivals_.top().id);
  arrivals_.peek(count, peeked_);
  upcoming_.clear();
  for (const IndexedHeap::Item& item : peeked_) {
    if (is_expected(item.id)) upcoming_.push_back(item.id);
  }
  return upcoming_;
}

bool Planner::is_expected(Slot slot) const {
  const Forecast& forecast = buffers_[slot].forecast;
  return !forecast.abandoned && now_ < forecast.expires;
}

void Planner::requeue(Slot slot) {
  const Tracked& buffer = buffers_[slot];
  const auto list_in = [slot](IndexedHeap& heap, bool belongs, std::uint64_t key) {
    belongs ? heap.set(slot, key) : heap.erase(slot);
  };
  const bool has_forecast = policy_ == Policy::forecast && !buffer.forecast.abandoned;
  list_in(victims_, buffer.resident && !buffer.held, eviction_key(buffer));
  list_in(expiries_, buffer.resident && has_forecast, buffer.forecast.expires);
  // The host writes to a buffer wherever it is, so no room need be made for that.
  const bool may_arrive = !buffer.resident && !buffer.packed_copy && has_forecast && buffer.forecast.reliable;
  list_in(arrivals_, may_arrive && !(buffer.is_written_by_host && buffer.expects_overwrite()),
          buffer.forecast.due);
}

// A resident buffer's keys matter only when a victim is chosen. A program that fits never asks for one, so
// the update is put off until then.
void Planner::requeue_later(Slot slot) {
  if (!std::exchange(buffers_[slot].awaits_requeue, true)) to_requeue_.push_back(slot);
}

// The buffer with the least key is evicted first. Priority counts most. Then comes the rank: archived or no
// longer used, used only once, expected again but packable, or expected again. Time breaks ties.
std::uint64_t Planner::eviction_key(const Tracked& buffer) const {
  constexpr std::uint64_t end_of_time = (std::uint64_t{1} << 60) - 1;
  const auto key = [&](std::uint64_t rank, std::uint64_t order) {
    return static_cast<std::uint64_t>(buffer.priority) << 62 | rank << 60 | order;
  };
  const Tick last_use = buffer.history.last_use();
  if (policy_ == Policy::lru || buffer.is_archived) return key(0, last_use);
  if (!buffer.forecast.abandoned) {
    // A buffer that is needed again at once would only be packed and unpacked in turn.
    constexpr Tick least_gap_to_pack = 8;
    const bool packs = buffer.packable && buffer.forecast.due >= last_use + least_gap_to_pack;
    return key(packs ? 2 : 3, end_of_time - buffer.forecast.due);
  }
  if (buffer.history.ever_reused()) return key(0, last_use);
  // A buffer that was used once may be in a loop's first pass, where the newest is the last to be needed
  // again.
  return key(1, end_of_time - last_use);
}

void Planner::revise_expired() {
  while (!expiries_.empty() && expiries_.top().key <= now_) {
    const Slot slot = expiries_.top().id;
    Tracked& buffer = buffers_[slot];
    buffer.forecast = buffer.history.revise(now_);
    buffer.missed = true;
    if (buffer.use_frame != frame_) update_archived(buffer);
    requeue(slot);
  }
}

}  // namespace tandem::detail
