#pragma once

#include <list>

#include "sharing/shared_entry.hpp"

namespace tandem::detail {

/// What a Bridge found out when it started.
struct SharingSettings {
  /// The verdict on the transport that was chosen.
  Verdict verdict;
  /// Why the transports before it were passed over.
  std::string reason;
  WorkaroundSet workarounds;
  HostCopyOptions host_copy;
  bool is_one_card = true;
};

/// Owns the shared objects and the transports. It creates each object's GL half and OpenCL half, and keeps
/// them charged. It does not move contents.
class SharedObjects {
 public:
  using Slot = std::list<SharedEntry>::iterator;

  /// `transport` is the verdict's, or null for host-copy. `status` says which transport new links use.
  SharedObjects(Device& device, const ClSide& cl, std::unique_ptr<Transport> transport,
                const SharingSettings& settings, const TransportStatus& status);

  Slot begin() { return entries_.begin(); }
  Slot end() { return entries_.end(); }
  std::size_t size() const { return entries_.size(); }

  /// Throws `too_large` or `unsupported` if the OpenCL device cannot hold such an object.
  void check_fits_device(const GlObject& object) const;
  /// Lists and charges a planned object, or one of the user's. `create_halves` must follow.
  Slot add(GlObject object);
  /// Gives the entry its GL storage, unless it has that, and its link. It may be repeated after a
  /// TransportFailure.
  void create_halves(SharedEntry& entry);
  /// Frees an object, which OpenCL must have released and finished with.
  void erase(Slot slot) { entries_.erase(slot); }

  /// Creates the entry's OpenCL half with the active transport.
  void link(SharedEntry& entry);
  /// Frees the OpenCL half, with whatever only it holds. It waits for the kernels.
  void unlink(SharedEntry& entry);
  /// Whether any link has been made since the last call.
  bool take_has_new_links() { return std::exchange(has_new_links_, false); }

  /// The transport that shares in place. It is null if host-copy is all that there is.
  Transport* sharing_transport() const { return sharing_transport_.get(); }
  /// Whether that transport made the entry's link.
  bool uses_sharing_transport(const SharedEntry& entry) const {
    return entry.transport == sharing_transport_.get();
  }
  /// Frees that transport for good. None of its links may remain.
  void drop_sharing_transport() { sharing_transport_.reset(); }

 private:
  void check_not_imported(const GlObject& object) const;
  Transport& transport_for(const GlObject& object) const;
  void charge_for(SharedEntry& entry, Bytes link_bytes);

  Device& device_;
  const SharingSettings& settings_;
  const TransportStatus& status_;
  std::unique_ptr<Transport> host_copy_;
  std::unique_ptr<Transport> sharing_transport_;
  std::list<SharedEntry> entries_;
  bool has_new_links_ = false;
};

}  // namespace tandem::detail
