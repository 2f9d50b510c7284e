#include "planner/device_model.hpp"

#include <tandem/core/detail/make_error.hpp>

namespace tandem::detail {

void DeviceModel::set_room(Bytes room) {
  room_ = room;
  make_room(0);
}

Slot DeviceModel::add(Bytes bytes, Priority priority) {
  const Slot slot = planner_.add();
  if (slot >= buffers_.size()) buffers_.resize(slot + 1);
  buffers_[slot] = {.bytes = bytes};
  planner_.set_priority(slot, priority);
  return slot;
}

void DeviceModel::write(Slot slot) {
  Modelled& buffer = buffers_[slot];
  planner_.record_host_write(slot);
  buffer.is_discarded = buffer.held_zeros = false;
  if (!buffer.resident && used_ + buffer.bytes > room_) return;
  restore(slot, false);
  buffer.dirty = true;
  totals_.uploaded += buffer.bytes;
}

void DeviceModel::discard(Slot slot) {
  Modelled& buffer = buffers_[slot];
  if (buffer.resident) used_ -= buffer.bytes;
  buffer = {.bytes = buffer.bytes, .is_discarded = true};
  planner_.set_resident(slot, false);
}

void DeviceModel::drop(Slot slot) {
  if (buffers_[slot].resident) used_ -= buffers_[slot].bytes;
  std::erase(ahead_, slot);
  planner_.remove(slot);
}

void DeviceModel::launch(std::span<const Use> uses) {
  slot_uses_.clear();
  for (const Use& use : uses) {
    slot_uses_.push_back({use.slot, use.access == Access::overwrite});
    std::erase(ahead_, use.slot);
  }
  planner_.record_launch(slot_uses_);
  for (const Use& use : uses) planner_.set_held(use.slot, true);
  for (const Use& use : uses) restore(use.slot, use.access != Access::overwrite && !use.finds_zeros);
  for (const Use& use : uses) {
    planner_.set_held(use.slot, false);
    buffers_[use.slot].held_zeros = use.finds_zeros;
    buffers_[use.slot].was_last_updated = use.access == Access::read_write;
    if (use.access == Access::read) continue;
    buffers_[use.slot].dirty = true;
    buffers_[use.slot].is_discarded = false;
  }
}

void DeviceModel::prefetch(Bytes leeway) {
  std::erase_if(ahead_, [&](Slot slot) { return !buffers_[slot].resident || !planner_.is_expected(slot); });
  PrefetchWindow window(leeway);
  for (const Slot slot : ahead_) window.add(buffers_[slot].bytes);
  Bytes promised = 0;
  for (const Slot slot : planner_.upcoming(PrefetchWindow::most_ahead)) {
    if (buffers_[slot].is_discarded) continue;
    const Bytes bytes = buffers_[slot].bytes;
    const PrefetchWindow::Action action = window.add(bytes);
    if (action == PrefetchWindow::Action::stop || !make_way_for(slot, promised + bytes, action)) return;
    if (action == PrefetchWindow::Action::upload && !planner_.expects_overwrite(slot)) {
      restore(slot, !buffers_[slot].held_zeros);
      ahead_.push_back(slot);
    } else {
      promised += bytes;
    }
  }
}

bool DeviceModel::make_way_for(Slot wanted, Bytes bytes, PrefetchWindow::Action action) {
  while (used_ + bytes > room_) {
    const std::optional<Slot> victim = planner_.victim_for_prefetch(wanted);
    if (!victim) return false;
    const Modelled& buffer = buffers_[*victim];
    if (!PrefetchWindow::may_evict(action, {.needs_write_back = buffer.dirty,
                                            .was_last_updated = buffer.was_last_updated,
                                            .has_size_of_other = buffer.bytes == buffers_[wanted].bytes,
                                            .is_disk_in_use = is_spilling_}))
      return false;
    evict(*victim);
  }
  return true;
}

void DeviceModel::restore(Slot slot, bool uploads) {
  Modelled& buffer = buffers_[slot];
  if (buffer.resident) return;
  make_room(buffer.bytes);
  used_ += buffer.bytes;
  buffer.resident = true;
  planner_.set_resident(slot, true);
  if (uploads && !buffer.is_discarded) totals_.uploaded += buffer.bytes;
}

void DeviceModel::evict(Slot slot) {
  Modelled& victim = buffers_[slot];
  if (victim.dirty) totals_.downloaded += victim.bytes;
  ++totals_.evictions;
  used_ -= victim.bytes;
  victim.resident = victim.dirty = false;
  planner_.set_resident(slot, false);
}

void DeviceModel::make_room(Bytes bytes) {
  while (used_ + bytes > room_) {
    const std::optional<Slot> slot = planner_.victim();
    if (!slot) {
      throw make_error(ErrorCode::over_budget, "", "these buffers together need more than the budget of {}",
                       format_bytes(room_));
    }
    evict(*slot);
  }
}

}  // namespace tandem::detail
