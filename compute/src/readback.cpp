#include <tandem/compute/readback.hpp>

#include <fmt/format.h>

#include "runtime.hpp"

namespace tandem {
namespace {

struct ReadbackState final : detail::Resource {
  std::shared_ptr<detail::Arrival> arrival;
};

}  // namespace

std::shared_ptr<detail::HandleState> detail::start_readback(Runtime& runtime, Entry& entry,
                                                            const Part& part) {
  auto state = std::make_unique<ReadbackState>();
  runtime.timeline.poll();
  state->arrival = part.bytes() == 0 ? std::make_shared<Arrival>()
                                     : start_reading_contents(runtime.residency, entry, part);
  return runtime.add(std::move(state), entry.name);
}

bool UntypedReadback::ready() const {
  const detail::HandleCall<ReadbackState> call(state_);
  return call.runtime.timeline.has_passed(call.resource.arrival->ticket);
}

std::span<const std::byte> UntypedReadback::get() const {
  const detail::HandleCall<ReadbackState> call(state_);
  const detail::Arrival& arrival = *call.resource.arrival;
  call.runtime.timeline.wait(arrival.ticket);
  if (arrival.status == CL_SUCCESS) return arrival.bytes.bytes();
  const std::string failure =
      fmt::format("reading '{}' ended with {}", state_->name(), cl_status_name(arrival.status));
  call.runtime.driver.confirm_alive(failure);
  throw Error(ErrorCode::driver, state_->name(), failure + ". The buffer is unharmed; read it again.");
}

}  // namespace tandem
