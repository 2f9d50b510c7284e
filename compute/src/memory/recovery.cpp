// Residency: what to do when the driver refuses although the ledger saw room.

#include <tandem/core/detail/make_error.hpp>

#include "memory/residency.hpp"

namespace tandem::detail {
namespace {

// One plain retry, then cuts that double until the last of them takes all that can go.
constexpr unsigned most_failures = 8;

}  // namespace

Ticket Residency::submit(const Attempt& attempt, const std::function<cl_int(const Enqueue&)>& call) {
  // A program with no frames would otherwise gather events without end.
  timeline_.poll();
  Command command;
  persist(attempt, [&] { return call({driver_.kernel_queue(), nullptr, command.event.put()}); });
  return command.event ? timeline_.issue(std::move(command)) : timeline_.issue();
}

void Residency::recover(const Attempt& attempt, cl_int status, unsigned failures) {
  const std::string refusal = fmt::format("the driver refused to {} '{}' with {}", attempt.action,
                                          attempt.subject, cl_status_name(status));
  if (status == CL_INVALID_BUFFER_SIZE || status == CL_INVALID_IMAGE_SIZE) {
    throw Error(ErrorCode::too_large, attempt.subject,
                refusal + ": it is too large for one allocation. Split it, for instance as a ChunkedBuffer.");
  }
  if (may_mean_full(status)) ++ledger_.counts().allocation_failures;
  driver_.confirm_alive(refusal);
  if (!may_mean_full(status)) throw Error(ErrorCode::driver, attempt.subject, refusal);
  if (failures > most_failures) give_up(attempt, status, failures);

  // Memory that was released is really free only once the kernels that used it have ended.
  timeline_.wait(timeline_.issue());
  // One refusal may be a passing one, and is no reason to evict. Nor is one that eviction itself met.
  if (failures == 1 || recovering_) return;

  // A refused allocation shows that what is there fits; any other refusal, that it is already too much.
  const Bytes there = ledger_.used() - attempt.charged.value_or(0);
  const bool fits = attempt.charged && failures == 2;
  ledger_.governor().learn_refusal(fits ? there : there - (there >> (most_failures - failures)));
  const std::string lesson = fmt::format("{}; the budget is now {}", refusal, format_bytes(ledger_.budget()));
  driver_.journal().note(Activity::eviction, lesson);
  failures == 2 ? driver_.log().warning(lesson) : driver_.log().debug(lesson);

  recovering_ = true;
  try {
    make_room(0, "as the driver refused more");
    while (!fits && !pool_.empty()) free_oldest_in_pool();
  } catch (...) {
    recovering_ = false;
    throw;
  }
  recovering_ = false;
}

void Residency::give_up(const Attempt& attempt, cl_int status, unsigned failures) {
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
