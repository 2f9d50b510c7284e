#include "residency/working_set.hpp"

#include <fmt/format.h>

#include <list>

namespace tandem::detail {
namespace {

bool needs_contents(const Use& use) {
  return use.access != Access::overwrite && !use.entry->copies.is_on_device();
}

}  // namespace

void add_use(std::vector<Use>& uses, Entry& entry, Access access) {
  if (entry.bytes() == 0) return;
  const auto earlier = std::ranges::find(uses, &entry, &Use::entry);
  if (earlier == uses.end()) {
    uses.push_back({&entry, access});
  } else if (earlier->access != access) {
    earlier->access = Access::read_write;
  }
}

WorkingSet::WorkingSet(Residency& residency, std::span<const Use> uses, const std::string& subject,
                       Purpose purpose)
    : residency_(residency), uses_(uses) {
  residency.driver().require_alive();
  account(subject, purpose);
  bool is_placed = true;
  for (const Use& use : uses_) {
    residency.hold(*use.entry);
    is_placed = is_placed && use.entry->copies.is_on_device() && use.entry->transfer.is_idle();
  }
  try {
    if (!is_placed) place(subject);
  } catch (...) {
    release_all();
    throw;
  }
}

void WorkingSet::account(const std::string& subject, Purpose purpose) {
  Ledger& ledger = residency_.ledger();
  Bytes bytes = 0;
  for (const Use& use : uses_) bytes += use.entry->is_fixed() ? 0 : use.entry->bytes();
  if (!ledger.can_fit(bytes)) {
    std::vector<LedgerLine> needs;
    for (const Use& use : uses_) {
      if (!use.entry->is_fixed()) needs.push_back({use.entry->name, use.entry->bytes()});
    }
    ledger.require_fit(subject, needs, purpose == Purpose::pin ? bytes : 0);
  }
  if (purpose == Purpose::pin) return;

  const std::uint64_t frame = residency_.driver().journal().frame();
  Bytes first_this_frame = 0;
  for (const Use& use : uses_) {
    if (use.entry->count_in_frame(frame)) first_this_frame += use.entry->bytes();
  }
  ledger.note_working_set(bytes, first_this_frame);
}

void WorkingSet::place(const std::string& subject) {
  const std::string cause = fmt::format("for '{}'", subject);
  // A buffer that is being evicted keeps its block instead. That comes first, so that its memory is not
  // counted as room for the others.
  for (const Use& use : uses_) {
    if (use.entry->transfer.is_write_back()) residency_.finish_transfer(*use.entry);
  }
  // The packed copies stay on the device while room is made, if they fit there beside the buffers.
  std::list<Hold> packed_copies;
  Bytes bytes = residency_.ledger().fixed();
  for (const Use& use : uses_) bytes += use.entry->is_fixed() ? 0 : use.entry->bytes();
  for (const Use& use : uses_) {
    if (!needs_contents(use) || !use.entry->copies.is_packed()) continue;
    Entry& copy = *use.entry->packing.copy;
    bytes += copy.bytes();
    if (bytes <= residency_.ledger().budget()) packed_copies.emplace_back(residency_, copy);
  }

  for (const Use& use : uses_) {
    if (use.entry->has_block()) continue;
    const Journal::Span span(residency_.driver().journal(), Activity::restore);
    const bool is_zeros = residency_.give_block(*use.entry);
    if (needs_contents(use) && !use.entry->copies.is_packed())
      residency_.mover().begin_restore(*use.entry, is_zeros, cause);
  }
  for (const Use& use : uses_) {
    // A restore that has failed in the background is made again.
    for (residency_.finish_transfer(*use.entry); needs_contents(use);
         residency_.finish_transfer(*use.entry)) {
      use.entry->copies.is_packed() ? residency_.packed().unpack(*use.entry, cause)
                                    : residency_.mover().begin_restore(*use.entry, false, cause);
    }
  }
}

void WorkingSet::commit(Ticket ticket) {
  for (const Use& use : uses_) {
    use.entry->note_use(ticket);
    if (use.access != Access::read) residency_.mark_written(*use.entry, use.is_write_verified);
  }
}

void WorkingSet::release_all() noexcept {
  for (const Use& use : uses_) residency_.release(*use.entry);
}

}  // namespace tandem::detail
