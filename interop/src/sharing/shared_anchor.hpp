#pragma once

#include <tandem/compute/detail/external_memory.hpp>

#include "sharing/exchange.hpp"

namespace tandem::detail {

/// What the handles of one shared object hold, and what a launch sees of it.
class SharedAnchor final : public ExternalMemory {
 public:
  SharedAnchor(std::shared_ptr<Exchange> exchange, GlObject object)
      : exchange_(std::move(exchange)),
        name_(object.label),
        is_image_(object.layout.has_value()),
        slot_(exchange_->add(std::move(object))) {}
  ~SharedAnchor() override { exchange_->drop(slot_); }
  SharedAnchor(const SharedAnchor&) = delete;
  SharedAnchor& operator=(const SharedAnchor&) = delete;

  const std::string& name() const override { return name_; }
  bool is_image() const override { return is_image_; }
  void prepare(Access access, ByteRange range) override { exchange_->prepare_for_cl(entry(), access, range); }
  cl_mem handle() const override { return slot_->link->memory(); }
  void launched(Access access, ByteRange range) override { exchange_->note_cl_use(*slot_, access, range); }

  Exchange& exchange() const { return *exchange_; }
  /// Throws `closed`, `wrong_thread` or `device_lost`.
  SharedEntry& entry() const {
    exchange_->check_usable(name_);
    exchange_->check_not_hung(name_);
    return *slot_;
  }

 private:
  std::shared_ptr<Exchange> exchange_;
  std::string name_;
  bool is_image_;
  Exchange::Slot slot_;
};

}  // namespace tandem::detail
