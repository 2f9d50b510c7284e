#include <tandem/compute/readback.hpp>

#include <fmt/format.h>

#include "runtime/runtime.hpp"

namespace tandem {
namespace {

struct ReadbackState final : detail::Resource {
  std::shared_ptr<detail::PendingRead> pending;
};

}  // namespace

std::shared_ptr<detail::HandleState> detail::start_readback(Runtime& runtime, Entry& entry,
                                                            const Part& part) {
  auto state = std::make_unique<ReadbackState>();
  runtime.timeline.poll();
  state->pending = part.bytes() == 0 ? std::make_shared<PendingRead>()
                                     : start_reading_contents(runtime.residency, entry, part);
  return runtime.add(std::move(state), entry.name);
}

bool UntypedReadback::ready() const {
  const detail::HandleCall<ReadbackState> call(state_);
  return call.runtime.timeline.has_passed(call.resource.pending->ticket);
}

std::span<const std::byte> UntypedReadback::get() const {
  const detail::HandleCall<ReadbackState> call(state_);
  const detail::PendingRead& pending = *call.resource.pending;
  call.runtime.timeline.wait(pending.ticket);
  if (pending.status == CL_SUCCESS) return pending.bytes.bytes();
  const std::string failure =
      fmt::format("reading '{}' ended with {}", state_->name(), cl_status_name(pending.status));
  call.runtime.driver.confirm_alive(failure);
  throw Error(ErrorCode::driver, state_->name(), failure + ". The buffer is unharmed; read it again.");
}

}  // namespace tandem
