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
        layout_(object.layout),
        slot_(exchange_->add(std::move(object))) {}
  ~SharedAnchor() override { exchange_->drop(slot_); }
  SharedAnchor(const SharedAnchor&) = delete;
  SharedAnchor& operator=(const SharedAnchor&) = delete;

  const std::string& name() const override { return name_; }
  const std::optional<ImageLayout>& layout() const override { return layout_; }
  std::uint64_t version() const override { return entry().version; }
  cl_mem handle() const override { return slot_->link->memory(); }
  // The compiler rejects a write to a read_only image, so only a buffer can be changed by a declared read.
  void prepare(Access access, ByteRange range) override {
    exchange_->prepare_for_cl(entry(), access, range);
    if (access == Access::read && !layout_) exchange_->begin_unverified_read(*slot_, Side::cl, range);
  }
  void launched(Access access, ByteRange range) override {
    exchange_->note_cl_use(*slot_, access, range);
    if (access == Access::read && !layout_) exchange_->note_unverified_cl_read(*slot_, range);
  }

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
  std::optional<ImageLayout> layout_;
  Exchange::Slot slot_;
};

}  // namespace tandem::detail
