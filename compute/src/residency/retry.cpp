#include "residency/retry.hpp"

#include <tandem/core/detail/make_error.hpp>

namespace tandem::detail {
namespace {

// The first refusal gets a plain retry. The cuts after it double in size, and the last evicts all that can be
// evicted.
constexpr unsigned most_failures = 8;

}  // namespace

Ticket Retry::submit(const Attempt& attempt, const std::function<cl_int(const Enqueue&)>& call) {
  // Polling releases the events of ended commands, which would pile up in a program that never ends a frame.
  timeline_.poll();
  Command command;
  with_eviction(attempt, [&] { return call({driver_.kernel_queue(), nullptr, command.event.put()}); });
  return command.event ? timeline_.issue(std::move(command)) : timeline_.issue();
}

void Retry::after_refusal(const Attempt& attempt, cl_int status, unsigned failures) {
  const std::string refusal = fmt::format("the driver refused to {} '{}' with {}", attempt.action,
                                          attempt.subject, cl_status_name(status));
  if (status == CL_INVALID_BUFFER_SIZE || status == CL_INVALID_IMAGE_SIZE) {
    throw Error(ErrorCode::too_large, attempt.subject,
                refusal + ": it is too large for one allocation. Split it, for instance as a ChunkedBuffer.");
  }
  if (may_mean_full(status)) ++ledger_.counters().allocation_failures;
  driver_.confirm_alive(refusal);
  if (!may_mean_full(status)) throw Error(ErrorCode::driver, attempt.subject, refusal);
  if (failures > most_failures) give_up(attempt, status, failures);

  // Memory that was released is really free only once the kernels that used it have ended.
  timeline_.wait(timeline_.issue());
  // A first refusal may be temporary, so it evicts nothing. Nor does a refusal that eviction itself ran into.
  if (failures == 1 || is_evicting_) return;

  // A refused allocation shows that what is on the device fits. Any other refusal shows that it is already
  // too much.
  const Bytes there = ledger_.used() - attempt.charged.value_or(0);
  const bool fits = attempt.charged && failures == 2;
  ledger_.governor().learn_refusal(fits ? there : there - (there >> (most_failures - failures)));
  const std::string message =
      fmt::format("{}; the budget is now {}", refusal, format_bytes(ledger_.budget()));
  driver_.journal().note(Activity::eviction, message);
  failures == 2 ? driver_.log().warning(message) : driver_.log().debug(message);

  is_evicting_ = true;
  try {
    evictor_.make_room(0, "as the driver refused more");
    while (!fits && heap_.has_pooled()) heap_.free_oldest_pooled();
  } catch (...) {
    is_evicting_ = false;
    throw;
  }
  is_evicting_ = false;
}

void Retry::after_refused_prefetch(cl_int status) {
  if (!may_mean_full(status)) return;
  ++ledger_.counters().allocation_failures;
  ledger_.governor().learn_refusal(ledger_.used());
}

void Retry::give_up(const Attempt& attempt, cl_int status, unsigned failures) const {
  std::vector<LedgerLine> lines = ledger_.fixed_lines();
  for (const Use& use : attempt.uses) {
    if (!use.entry->is_fixed()) lines.push_back({use.entry->name, use.entry->bytes(), "needed now"});
  }
  throw make_error(ErrorCode::out_of_memory, attempt.subject,
                   "the driver refused to {} '{}' {} times with {}, though only {} is left on the device:{}\n"
                   "Close other programs that use '{}', or use smaller buffers.",
                   attempt.action, attempt.subject, failures, cl_status_name(status),
                   format_bytes(ledger_.used()), Ledger::list(std::move(lines)), driver_.info().name);
}

}  // namespace tandem::detail
