#include "residency/prefetcher.hpp"

#include <fmt/format.h>

namespace tandem::detail {
namespace {

// A loop that discards frees a block for each that it fills, so no room need be made for a discarded buffer.
// Nor is a packed copy of use while the buffer itself is on the device.
bool is_needless(const Entry& entry) {
  if (entry.packing.original != nullptr) return entry.packing.original->has_block();
  return entry.was_discarded && entry.copies.are_zeros();
}

PrefetchWindow::Victim as_victim(const Entry& entry, const Entry& wanted, const SpillFile& disk) {
  return {.needs_write_back = !entry.copies.has_copy_off_device() ||
                              (entry.copies.may_be_written() && !entry.write_check.has_gained()),
          .was_last_updated = entry.was_last_updated,
          .has_size_of_other = entry.bytes() == wanted.bytes(),
          .is_disk_in_use = disk.in_use() != 0};
}

}  // namespace

Prefetcher::Prefetcher(Residency& residency) : residency_(residency) {
  residency.on_remove([this](const Entry& entry) { forget(entry); });
}

void Prefetcher::run() noexcept {
  try {
    look_ahead();
  } catch (const std::exception& error) {
    residency_.driver().log().debug(fmt::format("prefetch gave up: {}", error.what()));
  }
}

void Prefetcher::look_ahead() {
  Planner& planner = residency_.planner();
  residency_.poll_write_backs();
  const std::span<const Slot> upcoming = planner.upcoming(PrefetchWindow::most_ahead);
  if (upcoming.empty()) return;

  std::erase_if(
      ahead_, [&](const Entry* entry) { return !entry->has_block() || !planner.is_expected(entry->slot()); });
  PrefetchWindow window(residency_.ledger().leeway());
  for (const Entry* entry : ahead_) window.add(entry->bytes());

  Bytes promised = 0;  // room set aside for buffers that are due earlier and have no block yet
  for (const Slot slot : upcoming) {
    if (residency_.entries()[slot] == nullptr) continue;
    Entry& entry = *residency_.entries()[slot];
    if (entry.has_block()) continue;  // still being written back
    if (is_needless(entry)) continue;
    const PrefetchWindow::Action action = window.add(entry.bytes());
    if (action == PrefetchWindow::Action::stop) return;
    if (!make_way_for(entry, promised + entry.bytes(), action)) return;

    // Nothing is prefetched that would block this thread, since it is only a guess.
    const bool needs_contents = action == PrefetchWindow::Action::upload && !planner.expects_overwrite(slot);
    if (needs_contents && Mover::restores_in_background(entry) &&
        residency_.spare() >= promised + entry.bytes() && start(entry)) {
      ahead_.push_back(&entry);
      continue;
    }
    if (needs_contents && !entry.copies.host() && entry.copies.disk())
      residency_.backing().spill_file().read_ahead(entry.copies.disk());
    promised += entry.bytes();
  }
}

bool Prefetcher::make_way_for(const Entry& wanted, Bytes bytes, PrefetchWindow::Action action) {
  const Bytes needed = bytes + residency_.packed().elbow_room();
  const SpillFile& disk = residency_.backing().spill_file();
  while (residency_.ledger().spare() + residency_.mover().write_back_bytes() < needed) {
    Entry* victim = residency_.victim(&wanted);
    if (victim == nullptr || !PrefetchWindow::may_evict(action, as_victim(*victim, wanted, disk)))
      return false;
    residency_.evict(*victim, fmt::format("to prefetch '{}'", wanted.name));
  }
  return true;
}

bool Prefetcher::start(Entry& entry) {
  const Hold hold(residency_, entry);
  const std::optional<bool> is_zeros = residency_.try_give_block(entry);
  if (!is_zeros) return false;
  const bool is_restore = !entry.copies.are_zeros() && entry.stream_slot == nullptr;
  if (is_restore) ++residency_.ledger().counters().prefetches;
  residency_.mover().begin_restore(entry, *is_zeros, "ahead of its use");
  // A stream bounds its own uploads, and waits for them.
  if (entry.stream_slot != nullptr) return true;
  in_flight_.push_back(&entry);
  // Each restore holds an event, and perhaps staging memory, until it is finished, so their number is
  // bounded.
  for (; in_flight_.size() > PrefetchWindow::most_ahead; in_flight_.pop_front())
    finish_restore(*in_flight_.front());
  return true;
}

void Prefetcher::finish_restore(Entry& entry) {
  if (entry.transfer.is_restore()) residency_.finish_transfer(entry);
}

void Prefetcher::finish() {
  for (; !in_flight_.empty(); in_flight_.pop_front()) finish_restore(*in_flight_.front());
}

bool Prefetcher::request(Entry& entry) {
  residency_.planner().expect_now(entry.slot());
  if (entry.transfer.is_write_back()) residency_.finish_transfer(entry);
  if (entry.has_block() || entry.bytes() == 0) return true;
  if (entry.copies.is_packed()) return request(*entry.packing.copy);
  residency_.driver().require_alive();
  if (!residency_.ledger().can_fit(entry.bytes()) ||
      !make_way_for(entry, entry.bytes(), PrefetchWindow::Action::upload))
    return false;
  residency_.finish_write_backs_for(entry.bytes());
  return start(entry);
}

}  // namespace tandem::detail
