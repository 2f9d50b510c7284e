#include <tandem/compute/detail/device_calls.hpp>

#include <unordered_set>

#include <tandem/compute/detail/arg_content.hpp>
#include <tandem/compute/detail/revision.hpp>
#include <tandem/core/detail/make_error.hpp>

#include "runtime/runtime.hpp"

namespace tandem::detail {

void forbid_moving(Device& device) { runtime_of(device).is_movable = false; }

HangWatch::Call watch_for_hang(const Device& device, std::string_view action, std::string_view subject) {
  return HangWatch::Call(runtime_of(device).driver.watch(), action, subject);
}

bool is_hung(const Device& device) { return runtime_of(device).driver.is_hung(); }

void submit(Device& device, std::string_view action, const std::string& subject,
            const std::function<int(cl_event* done)>& call) {
  Runtime& runtime = runtime_of(device).enter();
  runtime.driver.require_alive();
  runtime.residency.retry().submit({action, subject, {}},
                                   [&](const Enqueue& order) { return call(order.done); });
}

bool is_idle(Device& device) { return runtime_of(device).enter().timeline.is_idle(); }

bool write_behind_kernels(Device& device, const std::string& name, cl_mem buffer, Bytes offset,
                          std::span<const std::byte> data) {
  constexpr Bytes most_queued = 16 * mib;
  Runtime& runtime = runtime_of(device).enter();
  runtime.driver.require_alive();
  // Each write also holds an event, so the smallest counts as a page.
  const Bytes held = std::max<Bytes>(data.size(), 4 * kib);
  if (runtime.timeline.is_idle() || runtime.queued_write_bytes + held > most_queued) return false;

  const auto copy = std::make_shared<HostBlock>(runtime.residency.backing().stage(data.size(), name));
  std::ranges::copy(data, copy->bytes().begin());
  Command command;
  runtime.residency.retry().with_eviction({"write", name, {}}, [&] {
    return enqueue_write({runtime.driver.kernel_queue(), nullptr, command.event.put()}, buffer,
                         {.range = {offset, data.size()}}, copy->bytes().data());
  });
  runtime.queued_write_bytes += held;
  runtime.timeline.issue(std::move(command), [&runtime, copy, held, name](cl_int status) {
    runtime.queued_write_bytes -= held;
    if (status == CL_COMPLETE) return;
    runtime.driver.lose(
        make_error(ErrorCode::contents_lost, name,
                   "a write to '{}' failed on '{}' with {}, and later kernels have run without it. "
                   "Restart the program.",
                   name, runtime.driver.info().name, cl_status_name(status)));
  });
  return true;
}

void check_owns(const Device& device, const UntypedBuffer& buffer) {
  const Arg arg = buffer.as_arg();
  HandleState::of(std::get<ArgContent::Managed>(ArgContent::of(arg)).buffer)
      .resource<Resource>(runtime_of(device));
}

void forget_uses(Device& device, const UntypedBuffer& buffer) {
  Runtime& runtime = runtime_of(device).enter();
  const Arg arg = buffer.as_arg();
  const auto& entry = HandleState::of(std::get<ArgContent::Managed>(ArgContent::of(arg)).buffer)
                          .resource<ManagedResource>(runtime);
  runtime.residency.planner().forget_uses(entry.slot());
}

void check_commands(Device& device) {
  Runtime& runtime = runtime_of(device).enter();
  runtime.timeline.poll();
  runtime.driver.require_alive();
  runtime.throw_violation();
}

void watch_acquire(Device& device, cl_event event, std::string action) {
  Runtime& runtime = runtime_of(device);
  runtime.unconfirmed_acquire.emplace(runtime.residency, event, std::move(action));
}

std::vector<std::string> stop_watching_acquire(Device& device, bool has_failed) {
  std::optional<UnconfirmedAcquire>& unconfirmed_acquire = runtime_of(device).unconfirmed_acquire;
  std::vector<std::string> written =
      unconfirmed_acquire && has_failed ? unconfirmed_acquire->dependents() : std::vector<std::string>();
  unconfirmed_acquire.reset();
  return written;
}

void lose(Device& device, const Error& error) { runtime_of(device).driver.lose(error); }

Checksum start_checksum(Device& device, cl_mem buffer, Bytes bytes) {
  return runtime_of(device).residency.checksummer().start(buffer, bytes);
}

Comparison compare_checksum(Device& device, const Checksum& earlier, cl_mem buffer, Bytes bytes) {
  return runtime_of(device).residency.checksummer().compare(earlier, buffer, bytes);
}

void report_undeclared_write(Device& device, const std::string& name, std::string_view declaration) {
  runtime_of(device).report_undeclared_write(name, declaration);
}

std::optional<std::string> watch_for_changes(Device& device, std::span<const Arg> memories) {
  Runtime& runtime = runtime_of(device).enter();
  std::unordered_set<const Entry*> noted;
  for (const Arg& memory : memories) {
    if (const auto* managed = std::get_if<ArgContent::Managed>(&ArgContent::of(memory))) {
      auto& entry = HandleState::of(managed->buffer).resource<ManagedResource>(runtime);
      if (noted.insert(&entry).second && runtime.change_watch.note(managed->buffer, entry)) return entry.name;
    } else if (const auto* external = std::get_if<ArgContent::External>(&ArgContent::of(memory))) {
      if (runtime.change_watch.note(external->memory, runtime.own_memory(external->memory), external->range))
        return external->memory->name();
    }
  }
  return std::nullopt;
}

void stop_watching_for_changes(Device& device) { runtime_of(device).change_watch.clear(); }

std::optional<Revision> revision_of(Device& device, const Arg& arg) {
  const Runtime& runtime = runtime_of(device);
  if (const auto* managed = std::get_if<ArgContent::Managed>(&ArgContent::of(arg))) {
    const auto& entry = HandleState::of(managed->buffer).resource<ManagedResource>(runtime);
    if (!entry.is_exposed()) return Revision{managed->buffer, entry.copies.revision()};
  } else if (const auto* external = std::get_if<ArgContent::External>(&ArgContent::of(arg))) {
    if (const auto number = runtime.own_memory(external->memory).revision())
      return Revision{external->memory, *number};
  }
  return std::nullopt;
}

}  // namespace tandem::detail
