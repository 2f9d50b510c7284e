
#include <fmt/format.h>

#include "runtime.hpp"

namespace tandem {
namespace detail {

/// The state behind a Reservation.
class Reserved final : public Resource {
 public:
  Reserved(std::string name, Charge charge) : name_(std::move(name)), charge_(charge) {}
  void resize(Runtime& runtime, Bytes bytes);

  void retire(Runtime& runtime) override {
    resize(runtime, 0);
    runtime.residency.ledger().clear_fixed(id);
  }

  std::optional<BufferInfo> describe() const override {
    return BufferInfo{.id = id, .name = name_, .bytes = bytes_, .place = Place::device, .charge = charge_};
  }

 private:
  std::string name_;
  Charge charge_;
  Bytes bytes_ = 0;
};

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

}  // namespace detail

Reservation Device::reserve(std::string name, Bytes bytes, Charge charge) {
  auto reserved = std::make_unique<detail::Reserved>(name, charge);
  Reservation reservation(runtime().add(std::move(reserved), std::move(name)));
  reservation.resize(bytes);
  return reservation;
}

void Reservation::resize(Bytes bytes) {
  const detail::HandleCall<detail::Reserved> call(state_);
  call.resource.resize(call.runtime, bytes);
  state_->bytes = bytes;
}

Bytes Reservation::bytes() const { return state_ ? state_->bytes : 0; }

}  // namespace tandem
