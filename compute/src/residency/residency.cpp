#include "residency/residency.hpp"

#include <fmt/format.h>

namespace tandem::detail {
namespace {

// More would not make the link or the disk any faster, and each holds an event or a thread.
constexpr std::size_t most_write_backs = 16;

}  // namespace

Residency::Residency(Driver& driver, Timeline& timeline, const MemoryOptions& options,
                     const Governor& governor)
    : driver_(driver),
      timeline_(timeline),
      ledger_(governor),
      planner_(options.policy),
      backing_(driver, planner_, ledger_.counters(), options),
      checksummer_(driver, timeline),
      heap_(driver, timeline, ledger_),
      retry_(driver, timeline, ledger_, heap_, *this),
      mover_(driver, timeline, ledger_.counters(), backing_, retry_),
      verifier_(driver.log(), timeline, checksummer_, backing_),
      packed_(*this, options.packing) {}

void Residency::add(Entry& entry) {
  entry.slot_ = planner_.add();
  if (entry.slot_ >= entries_.size()) entries_.resize(entry.slot_ + 1);
  entries_[entry.slot_] = &entry;
  packed_.add(entry);
}

void Residency::remove(Entry& entry) {
  on_remove_(entry);
  if (entry.counted_frame_ == driver_.journal().frame()) ledger_.note_dropped(entry.bytes());
  packed_.drop(entry);
  if (entry.has_block() && !entry.is_borrowed_) detach_block(entry);
  backing_.forget(entry);
  planner_.remove(entry.slot_);
  entries_[entry.slot_] = nullptr;
  // This may throw, so it comes after everything else has forgotten the entry.
  mover_.abandon(entry);
}

void Residency::wait_for_background() {
  for (Entry* entry : entries_) {
    if (entry != nullptr) mover_.wait_for_background(*entry);
  }
}

void Residency::mark_written(Entry& entry, bool is_verified) {
  is_verified ? entry.copies.perhaps_written_on_device(++writes_) : entry.copies.written_on_device(++writes_);
  backing_.requeue(entry);
}

void Residency::discard(Entry& entry) {
  const Hold hold(*this, entry);
  finish_transfer(entry);
  if (entry.has_block()) detach_block(entry);
  entry.copies.cleared_off_device();
}

std::vector<std::string> Residency::written_since(std::uint64_t count) const {
  std::vector<std::string> names;
  for (const Entry* entry : entries_) {
    if (entry != nullptr && entry->copies.last_device_write() > count) names.push_back(entry->name);
  }
  return names;
}

void Residency::borrow(Entry& entry, cl_mem memory) {
  entry.block_ = heap_.borrow(entry.shape, memory);
  entry.is_borrowed_ = true;
  planner_.set_resident(entry.slot_, true);
  mark_written(entry);
  update_fixed_line(entry);
}

void Residency::set_pinned(Entry& entry, bool is_pinned) {
  entry.is_pinned_ = is_pinned;
  update_fixed_line(entry);
}

void Residency::begin_lease(Entry& entry) {
  if (!entry.is_fixed()) {
    entry.is_counted_as_leased_ = true;
    ledger_.note_lease(entry.bytes());
  }
  ++entry.leases_;
  update_fixed_line(entry);
}

void Residency::end_lease(Entry& entry) {
  // The borrower may have queued work on the block at any time until now.
  entry.note_use(timeline_.issue());
  if (--entry.leases_ == 0 && std::exchange(entry.is_counted_as_leased_, false)) {
    ledger_.note_lease_end(entry.bytes());
    if (entry.count_in_frame(driver_.journal().frame())) ledger_.note_working_set(0, entry.bytes());
  }
  update_fixed_line(entry);
}

void Residency::set_priority(Entry& entry, Priority priority) {
  entry.priority_ = priority;
  planner_.set_priority(entry.slot_, priority);
}

void Residency::update_fixed_line(Entry& entry) {
  if (entry.is_fixed()) {
    const std::string_view lent = entry.is_borrowed_ ? "borrowed" : "leased";
    entry.fixed_line_ =
        ledger_.list_fixed(entry.id, {entry.name, entry.bytes(), entry.is_exposed() ? lent : "pinned"});
    return;
  }
  entry.fixed_line_ = {};
  // The end of a hold is what offers an entry to the planner again.
  const Hold hold(*this, entry);
}

void Residency::hold(Entry& entry) {
  ++entry.holds_;
  backing_.requeue(entry);
}

void Residency::release(Entry& entry) noexcept {
  if (--entry.holds_ != 0) return;
  // An operation that failed must not leave a block behind that it never filled.
  if (entry.has_block() && !entry.copies.is_on_device() && entry.transfer.is_idle()) detach_block(entry);
  if (entry.is_held_in_planner_ && !entry.is_fixed()) {
    entry.is_held_in_planner_ = false;
    planner_.set_held(entry.slot_, false);
  }
  if (entry.packing.copy && !entry.copies.is_packed() && !entry.packing.copy->is_held()) packed_.drop(entry);
  backing_.requeue(entry);
}

std::vector<LedgerLine> Residency::held_lines() const {
  std::vector<LedgerLine> lines;
  for (const Entry* entry : entries_) {
    if (entry != nullptr && entry->is_held() && entry->has_block() && !entry->is_fixed())
      lines.push_back({entry->name, entry->bytes(), "needed now"});
  }
  return lines;
}

bool Residency::give_block(Entry& entry) {
  const std::string cause = fmt::format("for '{}'", entry.name);
  const Use use{&entry};
  bool from_pool = false;
  retry_.with_eviction({"allocate", entry.name, {&use, 1}, 0}, [&] {
    make_way(entry, cause);
    from_pool = heap_.has_pooled(entry.shape);
    return attach_block(entry, from_pool);
  });
  return !from_pool;
}

std::optional<bool> Residency::try_give_block(Entry& entry) {
  if (ledger_.spare() < entry.bytes()) return std::nullopt;
  clear_space(entry.bytes(), 0, &entry.shape, {});
  const bool from_pool = heap_.has_pooled(entry.shape);
  const cl_int status = attach_block(entry, from_pool);
  if (status == CL_SUCCESS) return !from_pool;
  retry_.after_refused_prefetch(status);
  return std::nullopt;
}

cl_int Residency::attach_block(Entry& entry, bool from_pool) {
  const Account account = entry.packing.original != nullptr ? Account::packed : Account::compute;
  if (from_pool) {
    entry.block_ = heap_.reuse(entry.shape, account);
  } else if (const cl_int status = heap_.allocate(entry.shape, account, entry.name, entry.block_);
             status != CL_SUCCESS) {
    return status;
  }
  planner_.set_resident(entry.slot_, true);
  return CL_SUCCESS;
}

void Residency::detach_block(Entry& entry) {
  heap_.give_back(std::exchange(entry.block_, {}));
  entry.copies.evicted();
  planner_.set_resident(entry.slot_, false);
  backing_.requeue(entry);
}

// Returns once `bytes` more fit the budget, or the pool has a block of the `reusable` shape and the budget
// holds. It also starts the evictions that will leave `elbow_room` beyond that, but does not wait for them.
void Residency::clear_space(Bytes bytes, Bytes elbow_room, const Shape* reusable, const std::string& cause) {
  while (true) {
    const Bytes budget = ledger_.budget();
    // All the write-backs that are needed start before any is waited for.
    const bool will_fit_after_write_backs =
        ledger_.occupied() - mover_.write_back_bytes() + bytes + elbow_room <= budget;
    if (Entry* next = will_fit_after_write_backs ? nullptr : victim()) {
      evict(*next, cause);
      if (mover_.write_backs() > most_write_backs) finish_oldest_write_back();
      continue;
    }
    const Bytes more = reusable != nullptr && heap_.has_pooled(*reusable) ? 0 : bytes;
    if (ledger_.used() + more <= budget) return;
    const bool would_fit_without_pool = ledger_.occupied() + bytes <= budget;
    if (mover_.oldest_write_back() != nullptr && !would_fit_without_pool) {
      finish_oldest_write_back();
    } else if (heap_.has_pooled()) {
      heap_.free_oldest_pooled();
    } else {
      return;
    }
  }
}

// Most launches evict nothing, so the planner is told that a buffer is held only when it proposes that
// buffer.
Entry* Residency::victim(const Entry* for_prefetch_of) {
  while (const std::optional<Slot> slot = planner_.victim()) {
    Entry& candidate = *entries_[*slot];
    if (!candidate.is_held() && !candidate.is_fixed()) {
      // It may have come first only because it was thought to pack.
      if (packed_.proves_unpackable(candidate)) continue;
      const bool may_go = for_prefetch_of == nullptr || planner_.victim_for_prefetch(for_prefetch_of->slot_);
      return may_go ? &candidate : nullptr;
    }
    candidate.is_held_in_planner_ = true;
    planner_.set_held(*slot, true);
  }
  return nullptr;
}

void Residency::evict(Entry& entry, const std::string& cause) {
  const Journal::Span span(driver_.journal(), Activity::eviction,
                           fmt::format("evicted '{}' {}", entry.name, cause), entry.bytes());
  const Hold hold(*this, entry);
  finish_transfer(entry);
  verifier_.verify_copies(entry);
  packed_.try_to_pack(entry);
  if (!entry.copies.has_copy_off_device()) mover_.begin_write_back(entry);
  entry.transfer.is_write_back() ? planner_.set_resident(entry.slot_, false) : detach_block(entry);
  ++entry.evictions_;
  if (entry.packing.original == nullptr) ++ledger_.counters().evictions;
}

void Residency::evict_now(Entry& entry, const std::string& cause) {
  finish_write_backs();
  // A spill that fails in the background is made again on this thread, and then throws.
  while (entry.has_block()) {
    evict(entry, cause);
    finish_write_backs();
  }
  if (entry.packing.copy) evict_now(*entry.packing.copy, cause);
}

void Residency::finish_transfer(Entry& entry) {
  if (entry.transfer.is_idle()) return;
  const Journal::Span span(driver_.journal(),
                           entry.transfer.is_restore() ? Activity::restore : Activity::eviction);
  complete_transfer(entry, mover_.await(entry));
}

void Residency::complete_transfer(Entry& entry, cl_int status) {
  const Hold hold(*this, entry);
  if (entry.transfer.is_write_back()) planner_.set_resident(entry.slot_, true);
  mover_.complete(entry, status);
}

void Residency::finish_oldest_write_back() {
  Entry& entry = *mover_.oldest_write_back();
  finish_transfer(entry);
  complete_eviction(entry);
}

// A write-back that has failed in the background leaves the entry where it was.
void Residency::complete_eviction(Entry& entry) {
  if (!entry.is_held() && entry.copies.has_copy_off_device()) detach_block(entry);
}

void Residency::poll_write_backs() {
  while (Entry* entry = mover_.oldest_write_back()) {
    const std::optional<cl_int> status = mover_.poll(*entry);
    if (!status) return;
    complete_transfer(*entry, *status);
    complete_eviction(*entry);
  }
}

void Residency::finish_write_backs_for(Bytes bytes) {
  while (ledger_.spare() < bytes && mover_.oldest_write_back() != nullptr) finish_oldest_write_back();
}

void Residency::finish_write_backs() {
  while (mover_.oldest_write_back() != nullptr) finish_oldest_write_back();
}

}  // namespace tandem::detail
