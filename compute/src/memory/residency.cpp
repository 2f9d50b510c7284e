#include "memory/residency.hpp"

namespace tandem::detail {

Residency::Residency(Driver& driver, Timeline& timeline, const MemoryOptions& options,
                     const Governor& governor)
    : driver_(driver),
      timeline_(timeline),
      ledger_(governor),
      planner_(options.policy),
      backing_(driver, planner_, ledger_.counts(), options),
      checksummer_(driver, timeline) {}

void Residency::add(Entry& entry) {
  entry.slot = planner_.add();
  if (entry.slot >= entries_.size()) entries_.resize(entry.slot + 1);
  entries_[entry.slot] = &entry;
}

void Residency::remove(Entry& entry) {
  if (entry.motion == Motion::leaving) {
    std::erase(leaving_, &entry);
    leaving_bytes_ -= entry.bytes();
  }
  const bool is_moving = std::exchange(entry.motion, Motion::none) != Motion::none;
  entry.on_device = false;
  backing_.refile(entry);
  // The host's end must outlive the transfer, though its outcome no longer matters.
  const HostBlock host = std::move(entry.host);
  backing_.drop_copies(entry);
  ledger_.clear_fixed(entry.id);
  if (entry.borrowed) {
    ledger_.counts().compute -= entry.bytes();
  } else if (entry.block) {
    vacate(entry);
  }
  planner_.remove(entry.slot);
  entries_[entry.slot] = nullptr;
  if (is_moving && !driver_.is_lost()) driver_.await(entry.transfer);
}

void Residency::adopt(Entry& entry, cl_mem memory) {
  attach(entry, {.memory = ClMemory::retain(memory), .shape = entry.shape});
  entry.borrowed = true;
  mark_written(entry);
  refile_fixed(entry);
}

void Residency::refile_fixed(Entry& entry) {
  if (entry.is_fixed()) {
    const std::string_view lent = entry.borrowed ? "borrowed" : "leased";
    ledger_.set_fixed(entry.id, {entry.name, entry.bytes(), entry.is_exposed() ? lent : "pinned"});
    return;
  }
  ledger_.clear_fixed(entry.id);
  hold(entry);
  release(entry);
}

void Residency::hold(Entry& entry) {
  ++entry.holds;
  backing_.refile(entry);
}

void Residency::release(Entry& entry) noexcept {
  if (--entry.holds != 0) return;
  // An operation that failed leaves no block without contents behind.
  if (entry.block && !entry.on_device && entry.motion == Motion::none) vacate(entry);
  if (entry.hidden_from_planner && !entry.is_fixed()) {
    entry.hidden_from_planner = false;
    planner_.set_held(entry.slot, false);
  }
  backing_.refile(entry);
}

void Residency::mark_written(Entry& entry) {
  entry.on_device = true;
  entry.is_unverified = false;
  ++entry.version;
  entry.last_write = ++writes_;
  entry.checksum = nullptr;
  if (entry.has_copy_off_device()) backing_.drop_copies(entry);
}

std::vector<std::string> Residency::written_since(std::uint64_t count) const {
  std::vector<std::string> names;
  for (const Entry* entry : entries_) {
    if (entry != nullptr && entry->last_write > count) names.push_back(entry->name);
  }
  return names;
}

void Residency::attach(Entry& entry, DeviceBlock block) {
  entry.block = std::move(block);
  ledger_.counts().compute += entry.bytes();
  ledger_.note_peak();
  planner_.set_resident(entry.slot, true);
}

void Residency::vacate(Entry& entry) {
  ledger_.counts().compute -= entry.bytes();
  ledger_.counts().pool += entry.bytes();
  pool_.put(std::exchange(entry.block, {}), driver_.journal().frame());
  entry.on_device = false;
  entry.is_unverified = false;
  planner_.set_resident(entry.slot, false);
  backing_.refile(entry);
}

}  // namespace tandem::detail
