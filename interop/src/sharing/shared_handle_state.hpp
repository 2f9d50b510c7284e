#pragma once

#include <tandem/compute/detail/external_memory.hpp>

#include "sharing/sharing.hpp"

namespace tandem::detail {

/// What all copies of a shared object's handle share, and the interface through which a launch sees the
/// object.
class SharedHandleState final : public ExternalMemory {
 public:
  SharedHandleState(std::shared_ptr<Sharing> sharing, GlObject object)
      : sharing_(std::move(sharing)),
        name_(object.label),
        layout_(object.layout),
        slot_(sharing_->add(std::move(object))) {}
  ~SharedHandleState() override { sharing_->drop(slot_); }
  SharedHandleState(const SharedHandleState&) = delete;
  SharedHandleState& operator=(const SharedHandleState&) = delete;

  const std::string& name() const override { return name_; }
  Device& device() const override {
    sharing_->check_usable(name_);
    return sharing_->device();
  }
  const std::optional<ImageLayout>& layout() const override { return layout_; }
  std::uint64_t version() const override { return entry().version; }
  std::optional<std::uint64_t> revision() const override { return sharing_->revision(entry()); }
  void note_untrusted_read() override { ++entry().untrusted_reads; }
  cl_mem handle() const override { return slot_->link->memory(); }
  // The compiler rejects a write to a read_only image, so only a buffer can be changed by a declared read.
  void prepare(Access access, ByteRange range) override {
    sharing_->prepare_for_cl(entry(), access, range);
    if (access == Access::read && !layout_) sharing_->begin_unverified_read(*slot_, Side::cl, range);
  }
  void launched(Access access, ByteRange range) override {
    sharing_->note_cl_use(*slot_, access, range);
    if (access == Access::read && !layout_) SharedReadVerifier::end_unverified_cl_read(*slot_, range);
  }

  Sharing& sharing() const { return *sharing_; }
  /// The object, for a call that is allowed. Throws `closed`, `wrong_thread` or `device_lost`.
  SharedEntry& entry() const {
    sharing_->check_usable(name_);
    sharing_->check_not_hung(name_);
    return *slot_;
  }

 private:
  std::shared_ptr<Sharing> sharing_;
  std::string name_;
  std::optional<ImageLayout> layout_;
  Sharing::Slot slot_;
};

}  // namespace tandem::detail
