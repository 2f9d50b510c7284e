#include "reservation.hpp"

#include <fmt/format.h>

#include "runtime.hpp"

namespace tandem {
namespace detail {

void Reserved::resize(Runtime& runtime, Bytes bytes) {
  Ledger& ledger = runtime.residency.ledger();
  if (charge_ == Charge::other_card) {
    ledger.counts().other_card += bytes - std::exchange(bytes_, bytes);
    return;
  }
  const std::string_view kind = charge_ == Charge::render ? "render" : "shared";
  if (bytes > bytes_) {
    const LedgerLine growth{name_, bytes - bytes_, bytes_ == 0 ? kind : "its growth"};
    // A shared object may grow in the middle of a launch, whose buffers cannot make way.
    if (ledger.used() + growth.bytes > ledger.governor().hard_limit() || !ledger.can_fit(growth.bytes)) {
      std::vector<LedgerLine> needs = runtime.residency.held_lines();
      needs.push_back(growth);
      ledger.require_fit(name_, needs, growth.bytes);
    }
    // Listed first, so that the floor rises with it and no more is evicted than must be.
    ledger.set_fixed(id, {name_, bytes, kind});
    try {
      runtime.residency.make_room(growth.bytes, fmt::format("for '{}'", name_));
    } catch (...) {
      ledger.set_fixed(id, {name_, bytes_, kind});
      throw;
    }
  } else {
    ledger.set_fixed(id, {name_, bytes, kind});
  }
  Bytes& total = charge_ == Charge::render ? ledger.counts().render : ledger.counts().shared;
  total = total - bytes_ + bytes;
  bytes_ = bytes;
  ledger.note_peak();
}

void Reserved::retire(Runtime& runtime) {
  resize(runtime, 0);
  runtime.residency.ledger().clear_fixed(id);
}

std::optional<BufferInfo> Reserved::describe() const {
  return BufferInfo{.id = id, .name = name_, .bytes = bytes_, .place = Place::device, .charge = charge_};
}

}  // namespace detail

void Reservation::resize(Bytes bytes) {
  const detail::Entered<detail::Reserved> call(anchor_);
  call.resource.resize(call.runtime, bytes);
  anchor_->bytes = bytes;
}

Bytes Reservation::bytes() const { return anchor_ ? anchor_->bytes : 0; }

}  // namespace tandem
