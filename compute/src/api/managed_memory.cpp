#include <tandem/compute/managed_memory.hpp>

#include <tandem/compute/detail/arg_content.hpp>

#include "program/check_mode.hpp"
#include "residency/working_set.hpp"
#include "runtime/runtime.hpp"

namespace tandem {
namespace {

using detail::Entry;
using detail::HandleCall;
using detail::ManagedResource;

std::vector<std::byte> contents_for_check(detail::Runtime& runtime, const Entry& entry) {
  return read_for_check(runtime.driver, entry.name, entry.memory(), detail::Part::whole(entry.shape));
}

// The resource of a Lease. It holds the buffer's handle, so the buffer outlives it.
struct Leased final : detail::Resource {
  std::shared_ptr<detail::HandleState> buffer;
  Entry* entry = nullptr;
  // In check mode, the contents at the start of a lease for reading, and their version.
  std::vector<std::byte> contents;
  std::uint64_t version = 0;

  void retire(detail::Runtime& runtime) override {
    runtime.residency.end_lease(*entry);
    if (contents.empty() || entry->copies.version() != version) return;
    try {
      if (contents_for_check(runtime, *entry) != contents)
        runtime.report_undeclared_write(entry->name, "lease(Access::read)");
    } catch (const Error& error) {
      // Throwing would keep the other dropped handles from being retired. A lost device throws again at its
      // next use.
      runtime.driver.log().warning(error.what());
    }
  }
};

}  // namespace

cl_mem Lease::memory() const { return HandleCall<Leased>(state_).resource.entry->memory(); }
cl_command_queue Lease::queue() const { return HandleCall<Leased>(state_).runtime.driver.kernel_queue(); }

const std::string& ManagedMemory::name() const { return detail::HandleState::of(state_).name(); }
Bytes ManagedMemory::bytes() const { return state_ ? state_->bytes : 0; }
Arg ManagedMemory::managed_arg(ValueType element) const {
  return detail::ArgContent::make(detail::ArgContent::Managed{state_, element});
}

BufferId ManagedMemory::id() const { return HandleCall<ManagedResource>(state_).resource.id; }
Place ManagedMemory::place() const { return HandleCall<ManagedResource>(state_).resource.place(); }

void ManagedMemory::pin() const {
  const HandleCall<ManagedResource> call(state_);
  call.runtime.set_pinned(call.resource, true);
}

void ManagedMemory::unpin() const {
  const HandleCall<ManagedResource> call(state_);
  call.runtime.set_pinned(call.resource, false);
}

void ManagedMemory::set_priority(Priority priority) const {
  const HandleCall<ManagedResource> call(state_);
  call.runtime.residency.set_priority(call.resource, priority);
}

bool ManagedMemory::prefetch() const {
  const HandleCall<ManagedResource> call(state_);
  return call.runtime.prefetcher.request(call.resource);
}

void ManagedMemory::evict() const {
  const auto [runtime, entry] = HandleCall<ManagedResource>(state_);
  if (!entry.is_fixed()) runtime.residency.evict_now(entry, "on request");
}

void ManagedMemory::discard() const {
  const HandleCall<ManagedResource> call(state_);
  call.runtime.discard(call.resource);
}

void ManagedMemory::mark_source_thread_safe() const {
  Entry& entry = HandleCall<ManagedResource>(state_).resource;
  if (!entry.source_gate) state_->source_gate = entry.source_gate = std::make_shared<detail::SourceGate>();
}

Lease ManagedMemory::lease(Access access) const {
  const auto [runtime, entry] = HandleCall<ManagedResource>(state_);
  std::vector<detail::Use> uses;
  detail::add_use(uses, entry, access);
  runtime.record_uses(uses);
  detail::WorkingSet working_set(runtime.residency, uses, entry.name, detail::WorkingSet::Purpose::pin);

  auto leased = std::make_unique<Leased>();
  leased->buffer = state_;
  leased->entry = &entry;
  if (!uses.empty()) runtime.change_watch.before_use(entry, access);
  if (!uses.empty() && access == Access::read) {
    runtime.residency.verifier().begin_unverified_read(entry);
    entry.copies.read_untrusted();
    if (runtime.check_mode && !entry.is_exposed()) leased->contents = contents_for_check(runtime, entry);
    leased->version = entry.copies.version();
  }
  working_set.commit(runtime.timeline.issue());
  // The ledger's leeway is for the prefetch only until the lease counts as fixed.
  runtime.prefetcher.run();
  runtime.residency.begin_lease(entry);
  return Lease(runtime.add(std::move(leased), entry.name));
}

}  // namespace tandem
