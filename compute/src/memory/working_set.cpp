#include "memory/working_set.hpp"

#include <fmt/format.h>

namespace tandem::detail {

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
                       Lasting lasting)
    : residency_(residency), uses_(uses) {
  residency.driver().require_alive();
  account(subject, lasting);
  bool is_placed = true;
  for (const Use& use : uses_) {
    residency.hold(*use.entry);
    is_placed = is_placed && use.entry->on_device && use.entry->motion == Motion::none;
  }
  try {
    if (!is_placed) place(subject);
  } catch (...) {
    release_all();
    throw;
  }
}

void WorkingSet::account(const std::string& subject, Lasting lasting) {
  Ledger& ledger = residency_.ledger();
  Bytes bytes = 0;
  for (const Use& use : uses_) bytes += use.entry->is_fixed() ? 0 : use.entry->bytes();
  if (!ledger.can_fit(bytes)) {
    std::vector<LedgerLine> needs;
    for (const Use& use : uses_) {
      if (!use.entry->is_fixed()) needs.push_back({use.entry->name, use.entry->bytes()});
    }
    ledger.require_fit(subject, needs, lasting == Lasting::yes ? bytes : 0);
  }
  if (lasting == Lasting::yes) return;

  const std::uint64_t frame = residency_.driver().journal().frame();
  Bytes first_this_frame = 0;
  for (const Use& use : uses_) {
    const bool is_first = std::exchange(use.entry->last_frame, frame) != frame;
    if (is_first && !use.entry->is_fixed()) first_this_frame += use.entry->bytes();
  }
  ledger.note_working_set(bytes, first_this_frame);
}

void WorkingSet::place(const std::string& subject) {
  const std::string cause = fmt::format("for '{}'", subject);
  // Those that were on their way out turn back first, so that the room counted below is really there.
  for (const Use& use : uses_) {
    if (use.entry->motion == Motion::leaving) residency_.settle(*use.entry);
  }
  for (const auto [entry, access] : uses_) {
    if (entry->block) continue;
    const Journal::Span span(residency_.driver().journal(), Activity::restore);
    const bool is_zeros = residency_.give_block(*entry);
    if (access != Access::overwrite) residency_.begin_restore(*entry, is_zeros, cause);
  }
  for (const Use& use : uses_) residency_.settle(*use.entry);
}

void WorkingSet::commit(Ticket ticket) {
  for (const auto [entry, access] : uses_) {
    entry->block.last_use = ticket;
    if (access != Access::read) residency_.mark_written(*entry);
  }
}

void WorkingSet::release_all() noexcept {
  for (const Use& use : uses_) residency_.release(*use.entry);
}

}  // namespace tandem::detail
