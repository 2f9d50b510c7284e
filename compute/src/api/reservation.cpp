
#include <fmt/format.h>

#include "runtime/runtime.hpp"

namespace tandem {
namespace detail {

namespace {

Account account_of(Charge charge) {
  if (charge == Charge::other_card) return Account::other_card;
  return charge == Charge::render ? Account::render : Account::shared;
}

/// The resource of a Reservation. Destroying it drops its tokens, which ends the charge.
class Reserved final : public Resource {
 public:
  Reserved(Runtime& runtime, std::string name, Charge charge)
      : id_(runtime.next_id()),
        name_(std::move(name)),
        charge_(charge),
        token_(runtime.residency.ledger().charge(account_of(charge), 0)) {}

  void resize(Residency& residency, Bytes bytes) {
    if (charge_ != Charge::other_card)
      bytes > token_.bytes() ? make_room_to_grow(residency, bytes) : list_as_fixed(residency.ledger(), bytes);
    residency.ledger().resize(token_, bytes);
  }

  std::optional<BufferInfo> describe() const override {
    return BufferInfo{
        .id = id_, .name = name_, .bytes = token_.bytes(), .place = Place::device, .charge = charge_};
  }

 private:
  std::string_view kind() const { return charge_ == Charge::render ? "render" : "shared"; }
  void list_as_fixed(Ledger& ledger, Bytes bytes) {
    fixed_line_ = ledger.list_fixed(id_, {name_, bytes, kind()});
  }

  void make_room_to_grow(Residency& residency, Bytes bytes) {
    Ledger& ledger = residency.ledger();
    const LedgerLine growth{name_, bytes - token_.bytes(), token_.bytes() == 0 ? kind() : "its growth"};
    // A shared object may grow in the middle of a launch, whose buffers are held and cannot be evicted.
    if (ledger.used() + growth.bytes > ledger.governor().hard_limit() || !ledger.can_fit(growth.bytes)) {
      std::vector<LedgerLine> needs = residency.held_lines();
      needs.push_back(growth);
      ledger.require_fit(name_, needs, growth.bytes);
    }
    // The new size is listed first, so that the floor rises with it and no more is evicted than is needed.
    list_as_fixed(ledger, bytes);
    try {
      residency.make_room(growth.bytes, fmt::format("for '{}'", name_));
    } catch (...) {
      list_as_fixed(ledger, token_.bytes());
      throw;
    }
  }

  BufferId id_;
  std::string name_;
  Charge charge_;
  Ledger::Token token_;
  Ledger::FixedToken fixed_line_;
};

}  // namespace
}  // namespace detail

Reservation Device::reserve(std::string name, Bytes bytes, Charge charge) {
  auto reserved = std::make_unique<detail::Reserved>(runtime(), name, charge);
  Reservation reservation(detail::runtime_of(*this).add(std::move(reserved), std::move(name)));
  reservation.resize(bytes);
  return reservation;
}

void Reservation::resize(Bytes bytes) {
  const detail::HandleCall<detail::Reserved> call(state_);
  call.resource.resize(call.runtime.residency, bytes);
  state_->bytes = bytes;
}

Bytes Reservation::bytes() const { return state_ ? state_->bytes : 0; }

}  // namespace tandem
