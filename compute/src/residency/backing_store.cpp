#include "residency/backing_store.hpp"

#include <algorithm>
#include <cstring>
#include <limits>
#include <ranges>
#include <tandem/core/detail/make_error.hpp>

#include "budget/host_share.hpp"
#include "tiers/background.hpp"

namespace tandem::detail {
namespace {

constexpr std::uint64_t frames_between_trims = 1024;

// Pinning gains nothing where the device reads host memory anyway. Elsewhere it is capped, as the system
// cannot page it out.
Bytes pinned_cap(const DeviceInfo& info, Bytes wanted) { return info.shares_host_memory ? 0 : wanted; }

std::string spill_text(const std::string& buffer) {
  return fmt::format("spilled '{}' to the disk for the host budget", buffer);
}

}  // namespace

BackingStore::BackingStore(Driver& driver, const Planner& planner, MemoryCounters& counters,
                           const MemoryOptions& options)
    : driver_(driver),
      planner_(planner),
      counters_(counters),
      capacity_(read_host_limits().total),
      sharers_(std::max(options.host_sharers, 1U)),
      share_(automatic_share(read_host_limits()) / sharers_),
      automatic_budget_(driver.info().shares_host_memory ? 0 : share_),
      heap_(driver, pinned_cap(driver.info(), capacity_ / 2 / sharers_)),
      staging_(driver, pinned_cap(driver.info(), std::min(capacity_ / 8, gib))),
      spill_file_(options.spill_directory, driver.log()) {
  set_budget(options.host_budget);
}

void BackingStore::set_budget(Budget budget) {
  // The process needs some memory besides, and passing a cgroup's limit is fatal.
  const Bytes most = capacity_ / 8 * 7;
  requested_ = budget.resolve(capacity_);
  if (!requested_) return;
  if (*requested_ > most) {
    driver_.log().warning(
        fmt::format("the host budget of {} is lowered to {}, as this process may use only {}",
                    format_bytes(*requested_), format_bytes(most), format_bytes(capacity_)));
  }
  requested_ = std::min(*requested_, most) / sharers_;
}

void BackingStore::observe_host(Bytes on_device) {
  if (!is_integrated_gpu(driver_.info())) return;
  const Bytes obtainable = read_host_limits().available + on_device + heap_.footprint();
  for_both_tiers_ = obtainable - std::min(obtainable, host_headroom(capacity_));
}

void BackingStore::leave_to_device(Bytes device_budget) {
  if (is_integrated_gpu(driver_.info()))
    automatic_budget_ = std::min(share_, for_both_tiers_ - std::min(for_both_tiers_, device_budget));
}

HostBlock BackingStore::spare_room_for(Bytes size) {
  // Under an automatic budget, an integrated GPU's own memory and these optional copies together stay within
  // one share of the host's memory.
  const DeviceInfo& info = driver_.info();
  const Bytes beside_pool = share_ - std::min(share_, info.memory);
  return heap_.try_allocate_at_once(
      size, is_integrated_gpu(info) && !requested_ ? std::min(budget(), beside_pool) : budget());
}

HostBlock BackingStore::room_for(Bytes size) {
  if (size > budget()) return {};
  while (true) {
    if (HostBlock block = heap_.try_allocate(size, budget())) {
      spill_ahead(size);
      return block;
    }
    if (!redundant_.empty()) {
      give_up_host_copy(*redundant_.front());
    } else if (!sole_.empty() && planner_.is_abandoned(sole_.front()->slot())) {
      give_up_host_copy(*sole_.front());
    } else {
      return {};
    }
  }
}

// Once the host has overflowed, the copies that it will give up next are written while there is still time.
void BackingStore::spill_ahead(Bytes size) {
  constexpr std::size_t most_ahead = 2;
  if (counters_.spills == 0 || !redundant_.empty() || heap_.in_use() + size <= budget()) return;
  for (Entry* entry : sole_ | std::views::take(most_ahead)) {
    if (entry->bytes() < least_background_bytes || !planner_.is_abandoned(entry->slot())) return;
    std::unique_ptr<EarlySpill>& early = entry->copies.early_spill();
    if (early) continue;
    early = std::make_unique<EarlySpill>(EarlySpill{spill_file_.allocate(entry->bytes())});
    early->written = std::async(std::launch::async, &SpillFile::append, &spill_file_, std::ref(early->record),
                                entry->copies.host().bytes(), entry->name);
  }
}

bool BackingStore::finish_early_spill(Entry& entry) {
  const std::unique_ptr<EarlySpill> early = std::move(entry.copies.early_spill());
  if (!early) return false;
  const Journal::Span span(driver_.journal(), Activity::eviction, spill_text(entry.name), entry.bytes());
  try {
    early->written.get();
  } catch (const Error& error) {
    driver_.log().debug(error.what());
    return false;
  }
  entry.copies.spilled(std::move(early->record));
  ++counters_.spills;
  return true;
}

HostBlock BackingStore::stage(Bytes size, const std::string& buffer) {
  staging_.trim_to((driver_.info().shares_host_memory ? 16 * mib : 256 * mib) + size);
  HostBlock block = staging_.try_allocate(size, std::numeric_limits<Bytes>::max());
  if (block) return block;
  throw make_error(
      ErrorCode::out_of_memory, buffer,
      "the host has no {} free to move '{}' through. Lower the host budget, or use smaller buffers.",
      format_bytes(size), buffer);
}

SpillRecord BackingStore::spill(std::span<const std::byte> contents, const std::string& buffer) {
  const Journal::Span span(driver_.journal(), Activity::eviction, spill_text(buffer), contents.size());
  SpillRecord record = spill_file_.allocate(contents.size());
  spill_file_.append(record, contents, buffer);
  ++counters_.spills;
  return record;
}

void BackingStore::give_up_host_copy(Entry& entry) {
  if (entry.host_queue_place.queue_ == &sole_ && !finish_early_spill(entry))
    entry.copies.spilled(spill(entry.copies.host().bytes(), entry.name));
  entry.copies.host_copy_dropped();
  requeue(entry);
}

void BackingStore::read(const Entry& entry, ByteRange range, std::byte* to) {
  if (entry.copies.are_zeros()) {
    std::memset(to, 0, range.size);
  } else if (entry.copies.host()) {
    std::memcpy(to, entry.copies.host().bytes().data() + range.offset, range.size);
  } else if (entry.copies.disk()) {
    spill_file_.read(entry.copies.disk(), range.offset, {to, range.size}, entry.name);
  } else {
    // The source writes to staging memory even for a whole read, since it may rely on its elements'
    // alignment.
    const HostBlock whole = stage(entry.bytes(), entry.name);
    produce(entry, whole.bytes());
    std::memcpy(to, whole.bytes().data() + range.offset, range.size);
  }
}

void BackingStore::produce(const Entry& entry, std::span<std::byte> contents) {
  producing_ = &entry;
  try {
    entry.copies.source()(contents);
  } catch (...) {
    producing_ = nullptr;
    throw;
  }
  producing_ = nullptr;
}

void BackingStore::requeue(Entry& entry) {
  const Copies& copies = entry.copies;
  // A transfer may be reading the host copy, and an operation that holds the entry may be about to restore
  // it.
  const bool can_give_up =
      copies.host() && entry.transfer.is_idle() && (copies.is_on_device() || !entry.is_held());
  if (!can_give_up) return move_to_queue(entry, nullptr);
  move_to_queue(entry, copies.is_host_copy_redundant() ? &redundant_ : &sole_);
}

void BackingStore::move_to_queue(Entry& entry, std::list<Entry*>* queue) {
  HostQueuePlace& place = entry.host_queue_place;
  if (queue == place.queue_) return;
  if (place.queue_ != nullptr) place.queue_->erase(place.position_);
  if (queue != nullptr) place.position_ = queue->insert(queue->end(), &entry);
  place.queue_ = queue;
}

void BackingStore::fit() {
  for (heap_.trim_to(budget()); heap_.footprint() > budget(); heap_.trim_to(budget())) {
    if (redundant_.empty() && sole_.empty()) return;
    give_up_host_copy(redundant_.empty() ? *sole_.front() : *redundant_.front());
  }
}

void BackingStore::end_frame() {
  if (driver_.journal().frame() % frames_between_trims != 0) return;
  heap_.trim_idle();
  staging_.trim_idle();
}

void BackingStore::report(MemoryStats& stats) const {
  stats.host = heap_.in_use();
  stats.host_budget = budget();
  stats.host_capacity = capacity_;
  stats.disk = spill_file_.in_use();
}

}  // namespace tandem::detail
