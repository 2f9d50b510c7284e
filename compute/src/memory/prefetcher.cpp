#include "memory/prefetcher.hpp"

#include <fmt/format.h>

namespace tandem::detail {
namespace {

constexpr std::size_t uploads_ahead = 2;
constexpr std::size_t write_backs_ahead = 2;
// Small transfers are over before the host has reacted, so more of them are kept in flight.
constexpr Bytes small_window_bytes = 4 * mib;
constexpr std::size_t most_ahead = 8;

}  // namespace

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
  const std::span<const Slot> upcoming = planner.upcoming(most_ahead);
  if (upcoming.empty()) return;

  std::erase_if(ahead_,
                [&](const Entry* entry) { return !entry->block || !planner.is_expected(entry->slot); });
  std::size_t count = ahead_.size();
  Bytes bytes = 0;
  for (const Entry* entry : ahead_) bytes += entry->bytes();
  const Bytes leeway =
      residency_.ledger().budget() - std::min(residency_.ledger().budget(), residency_.ledger().floor());
  const Bytes small_window = std::min(small_window_bytes, leeway / 16);

  Bytes promised = 0;  // room for those that come first but have no block yet
  for (const Slot slot : upcoming) {
    Entry& entry = residency_.entry(slot);
    if (entry.block) continue;  // still being written back
    bytes += entry.bytes();
    const bool may_upload = count < uploads_ahead || (count < most_ahead && bytes <= small_window);
    if (bytes > leeway || (!may_upload && count >= uploads_ahead + write_backs_ahead)) return;
    ++count;
    if (!clear_way(entry, promised + entry.bytes(), !may_upload)) return;

    // A source is the program's own code and the disk is read by this thread, so neither is worth a guess.
    const bool needs_contents = may_upload && !planner.expects_overwrite(slot);
    if (needs_contents && entry.host && residency_.spare() >= promised + entry.bytes() && start(entry)) {
      ahead_.push_back(&entry);
      continue;
    }
    if (needs_contents && !entry.host && entry.disk) residency_.backing().spill_file().read_ahead(entry.disk);
    promised += entry.bytes();
  }
}

bool Prefetcher::clear_way(const Entry& wanted, Bytes bytes, bool only_write_backs) {
  while (residency_.spare() + residency_.leaving_bytes() < bytes) {
    Entry* victim = residency_.victim(&wanted);
    if (victim == nullptr || (only_write_backs && victim->has_copy_off_device())) return false;
    residency_.evict(*victim, fmt::format("to prefetch '{}'", wanted.name));
  }
  return true;
}

bool Prefetcher::start(Entry& entry) {
  const Hold hold(residency_, entry);
  const std::optional<bool> is_zeros = residency_.try_give_block(entry);
  if (!is_zeros) return false;
  if (!entry.is_zeros) ++residency_.ledger().counts().prefetches;
  residency_.begin_restore(entry, *is_zeros, "ahead of its use");
  in_flight_.push_back(&entry);
  // Each holds an event, and perhaps staging memory, until it is settled.
  for (; in_flight_.size() > most_ahead; in_flight_.pop_front()) settle_arrival(*in_flight_.front());
  return true;
}

void Prefetcher::settle_arrival(Entry& entry) {
  if (entry.motion == Motion::arriving) residency_.settle(entry);
}

void Prefetcher::finish() {
  for (; !in_flight_.empty(); in_flight_.pop_front()) settle_arrival(*in_flight_.front());
}

bool Prefetcher::request(Entry& entry) {
  residency_.planner().expect_now(entry.slot);
  if (entry.motion == Motion::leaving) residency_.settle(entry);
  if (entry.block || entry.bytes() == 0) return true;
  residency_.driver().require_alive();
  if (!residency_.ledger().can_fit(entry.bytes()) || !clear_way(entry, entry.bytes(), false)) return false;
  if (residency_.spare() < entry.bytes()) residency_.finish_write_backs();
  return start(entry);
}

}  // namespace tandem::detail
