#include <tandem/compute/managed_memory.hpp>

#include <tandem/compute/detail/arg_content.hpp>

#include "memory/working_set.hpp"
#include "program/check_mode.hpp"
#include "runtime.hpp"

namespace tandem {
namespace {

using detail::Entry;
using detail::HandleCall;

std::vector<std::byte> contents_for_check(detail::Runtime& runtime, const Entry& entry) {
  return read_for_check(runtime.driver, entry.name, entry.block.memory.get(),
                        detail::Part::whole(entry.shape));
}

// The state behind a Lease. It keeps the buffer's handle, so the buffer is retired after it.
struct Leased final : detail::Resource {
  std::shared_ptr<detail::HandleState> buffer;
  Entry* entry = nullptr;
  // In check mode, the contents at the start of a lease for reading, and their version.
  std::vector<std::byte> contents;
  std::uint64_t version = 0;

  void retire(detail::Runtime& runtime) override {
    entry->block.last_use = runtime.timeline.issue();
    --entry->leases;
    runtime.residency.refile_fixed(*entry);
    if (contents.empty() || entry->version != version) return;
    try {
      if (contents_for_check(runtime, *entry) != contents)
        runtime.report_undeclared_write(entry->name, "lease(Access::read)");
    } catch (const Error& error) {
      // The other dropped handles must still be retired. A lost device says so again at its next use.
      runtime.driver.log().warning(error.what());
    }
  }
};

}  // namespace

cl_mem Lease::memory() const { return HandleCall<Leased>(state_).resource.entry->block.memory.get(); }
cl_command_queue Lease::queue() const { return HandleCall<Leased>(state_).runtime.driver.kernel_queue(); }

const std::string& ManagedMemory::name() const { return detail::HandleState::of(state_).name(); }
Bytes ManagedMemory::bytes() const { return state_ ? state_->bytes : 0; }
Arg ManagedMemory::managed_arg(ValueType element) const {
  return detail::ArgContent::make(detail::ArgContent::Managed{state_, element});
}

BufferId ManagedMemory::id() const { return HandleCall<Entry>(state_).resource.id; }
Place ManagedMemory::place() const { return HandleCall<Entry>(state_).resource.place(); }

void ManagedMemory::pin() const {
  const HandleCall<Entry> call(state_);
  call.runtime.set_pinned(call.resource, true);
}

void ManagedMemory::unpin() const {
  const HandleCall<Entry> call(state_);
  call.runtime.set_pinned(call.resource, false);
}

void ManagedMemory::set_priority(Priority priority) const {
  const HandleCall<Entry> call(state_);
  call.resource.priority = priority;
  call.runtime.residency.planner().set_priority(call.resource.slot, priority);
}

bool ManagedMemory::prefetch() const {
  const HandleCall<Entry> call(state_);
  return call.runtime.prefetcher.request(call.resource);
}

void ManagedMemory::evict() const {
  const auto [runtime, entry] = HandleCall<Entry>(state_);
  if (entry.place() == Place::device && !entry.is_fixed()) runtime.residency.evict(entry, "on request");
  runtime.residency.finish_write_backs();
}

Lease ManagedMemory::lease(Access access) const {
  const auto [runtime, entry] = HandleCall<Entry>(state_);
  std::vector<detail::Use> uses;
  detail::add_use(uses, entry, access);
  runtime.record_uses(uses);
  detail::WorkingSet working_set(runtime.residency, uses, entry.name, detail::WorkingSet::Lasting::yes);

  auto leased = std::make_unique<Leased>();
  leased->buffer = state_;
  leased->entry = &entry;
  if (!uses.empty()) runtime.change_watch.before_use(entry, access);
  if (!uses.empty() && access == Access::read) {
    runtime.residency.begin_unverified_read(entry);
    if (runtime.check_mode && !entry.is_exposed()) leased->contents = contents_for_check(runtime, entry);
    leased->version = entry.version;
  }
  working_set.commit(runtime.timeline.issue());
  ++entry.leases;
  runtime.residency.refile_fixed(entry);
  return Lease(runtime.add(std::move(leased), entry.name));
}

}  // namespace tandem
