// Residency: finding room on the device.

#include <fmt/format.h>

#include "memory/residency.hpp"

namespace tandem::detail {
namespace {

constexpr std::uint64_t pool_idle_frames = 8;
constexpr Bytes pool_idle_bytes = 256 * mib;

}  // namespace

Bytes Residency::spare() const {
  const MemoryStats& counts = ledger_.counts();
  const Bytes taken = counts.used() - counts.pool;
  return std::max(ledger_.budget(), taken) - taken;
}

// Most launches evict nothing, so the planner hears that a buffer is held only when it proposes that buffer.
Entry* Residency::victim(const Entry* for_prefetch_of) {
  while (const std::optional<Slot> slot = planner_.victim()) {
    Entry& candidate = entry(*slot);
    if (candidate.holds == 0 && !candidate.is_fixed()) {
      const bool may_go = for_prefetch_of == nullptr || planner_.victim_for_prefetch(for_prefetch_of->slot);
      return may_go ? &candidate : nullptr;
    }
    candidate.hidden_from_planner = true;
    planner_.set_held(*slot, true);
  }
  return nullptr;
}

// Ends when `bytes` more fit the budget, or the pool has a block of the `reusable` shape that does.
void Residency::clear_space(Bytes bytes, const Shape* reusable, const std::string& cause) {
  const MemoryStats& counts = ledger_.counts();
  while (true) {
    const Bytes budget = ledger_.budget();
    const Bytes more = reusable != nullptr && pool_.has(*reusable) ? 0 : bytes;
    if (counts.used() + more <= budget) return;

    // Start all the write-backs that are needed before waiting for any.
    const bool is_enough_leaving = counts.used() - counts.pool - leaving_bytes_ + bytes <= budget;
    Entry* next = is_enough_leaving ? nullptr : victim();
    const bool is_pool_enough = counts.used() - counts.pool + bytes <= budget;
    if (next != nullptr) {
      evict(*next, cause);
    } else if (!leaving_.empty() && !is_pool_enough) {
      complete_oldest_write_back();
    } else if (!pool_.empty()) {
      free_oldest_in_pool();
    } else {
      return;
    }
  }
}

std::vector<LedgerLine> Residency::held_lines() const {
  std::vector<LedgerLine> lines;
  for (const Entry* entry : entries_) {
    if (entry != nullptr && entry->holds != 0 && entry->block && !entry->is_fixed())
      lines.push_back({entry->name, entry->bytes(), "needed now"});
  }
  return lines;
}

bool Residency::give_block(Entry& entry) {
  const std::string cause = fmt::format("for '{}'", entry.name);
  const Use use{&entry};
  bool is_fresh = false;
  persist({"allocate", entry.name, {&use, 1}, 0}, [&] {
    clear_space(entry.bytes(), &entry.shape, cause);
    is_fresh = !pool_.has(entry.shape);
    if (is_fresh) return allocate(entry);
    attach(entry, take_from_pool(entry.shape));
    return CL_SUCCESS;
  });
  return is_fresh;
}

std::optional<bool> Residency::try_give_block(Entry& entry) {
  if (spare() < entry.bytes()) return std::nullopt;
  clear_space(entry.bytes(), &entry.shape, {});
  if (pool_.has(entry.shape)) {
    attach(entry, take_from_pool(entry.shape));
    return false;
  }
  const cl_int status = allocate(entry);
  if (status == CL_SUCCESS) return true;
  // No launch is waiting, so learn from the refusal and leave the rest to the one that will.
  if (may_mean_full(status)) {
    ++ledger_.counts().allocation_failures;
    ledger_.governor().learn_refusal(ledger_.used());
  }
  return std::nullopt;
}

cl_int Residency::allocate(Entry& entry) {
  DeviceBlock block{.shape = entry.shape};
  const cl_int status = create_committed(driver_, entry.shape, entry.name, block.memory);
  if (status == CL_SUCCESS) {
    ++ledger_.counts().allocations;
    attach(entry, std::move(block));
  }
  return status;
}

DeviceBlock Residency::take_from_pool(const Shape& shape) {
  ledger_.counts().pool -= shape.bytes;
  return pool_.take(shape);
}

// The memory is not free until the kernels that use it have finished, so it is counted until then.
void Residency::free_oldest_in_pool() {
  if (!driver_.is_lost()) timeline_.wait(pool_.oldest().block.last_use);
  const Shape shape = pool_.oldest().block.shape;
  take_from_pool(shape);
}

void Residency::trim_idle_pool() {
  while (!pool_.empty() && !driver_.is_lost()) {
    const Pool::Idle& oldest = pool_.oldest();
    const bool is_stale = driver_.journal().frame() - oldest.since_frame > pool_idle_frames;
    // While buffers are being evicted, the pool is their way back in.
    const bool is_surplus = ledger_.counts().pool > pool_idle_bytes && ledger_.counts().pool < spare() / 2;
    if (!(is_stale || is_surplus) || !timeline_.has_passed(oldest.block.last_use)) return;
    free_oldest_in_pool();
  }
}

}  // namespace tandem::detail
