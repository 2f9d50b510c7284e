#include <tandem/compute/managed_memory.hpp>

#include "memory/working_set.hpp"
#include "runtime.hpp"

namespace tandem {
namespace {

using detail::Entered;
using detail::Entry;

// The state behind a Lease. It keeps the buffer's handle, so the buffer is retired after it.
struct Leased final : detail::Resource {
  std::shared_ptr<detail::Anchor> buffer;
  Entry* entry = nullptr;

  void retire(detail::Runtime& runtime) override {
    entry->block.last_use = runtime.timeline.issue();
    --entry->leases;
    ++entry->version;
    runtime.residency.refile_fixed(*entry);
  }
};

}  // namespace

cl_mem Lease::memory() const { return Entered<Leased>(anchor_).resource.entry->block.memory.get(); }
cl_command_queue Lease::queue() const { return Entered<Leased>(anchor_).runtime.driver.kernel_queue(); }

const std::string& ManagedMemory::name() const { return detail::Anchor::of(anchor_).name(); }
Bytes ManagedMemory::bytes() const { return anchor_ ? anchor_->bytes : 0; }
BufferId ManagedMemory::id() const { return Entered<Entry>(anchor_).resource.id; }
Place ManagedMemory::place() const { return Entered<Entry>(anchor_).resource.place(); }

std::uint64_t ManagedMemory::version() const {
  Entry& entry = Entered<Entry>(anchor_).resource;
  // Whoever has its cl_mem may have written it at any time.
  return entry.is_exposed() ? ++entry.version : entry.version;
}

void ManagedMemory::pin() const {
  const Entered<Entry> call(anchor_);
  call.runtime.set_pinned(call.resource, true);
}

void ManagedMemory::unpin() const {
  const Entered<Entry> call(anchor_);
  call.runtime.set_pinned(call.resource, false);
}

void ManagedMemory::set_priority(Priority priority) const {
  const Entered<Entry> call(anchor_);
  call.resource.priority = priority;
  call.runtime.residency.planner().set_priority(call.resource.slot, priority);
}

bool ManagedMemory::prefetch() const {
  const Entered<Entry> call(anchor_);
  return call.runtime.prefetcher.request(call.resource);
}

void ManagedMemory::evict() const {
  const auto [runtime, entry] = Entered<Entry>(anchor_);
  if (entry.place() == Place::device && !entry.is_fixed()) runtime.residency.evict(entry, "on request");
  runtime.residency.finish_write_backs();
}

Lease ManagedMemory::lease(Access access) const {
  const auto [runtime, entry] = Entered<Entry>(anchor_);
  std::vector<detail::Use> uses;
  detail::add_use(uses, entry, access);
  runtime.record_uses(uses);
  detail::WorkingSet working_set(runtime.residency, uses, entry.name, detail::WorkingSet::Lasting::yes);
  working_set.commit(runtime.timeline.issue());

  auto leased = std::make_unique<Leased>();
  leased->buffer = anchor_;
  leased->entry = &entry;
  ++entry.leases;
  runtime.residency.refile_fixed(entry);
  return Lease(runtime.add(std::move(leased), entry.name));
}

}  // namespace tandem
