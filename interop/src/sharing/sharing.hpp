#pragma once

#include <mutex>
#include <thread>

#include "gl/window_system.hpp"
#include "sharing/failover.hpp"

namespace tandem::detail {

/// What a Bridge, its handles and its GL scopes call. It checks that a call is allowed, passes it to
/// SharedObjects and HandOver, and has Failover recover when a sharing call fails.
///
/// Handles keep it alive after its Bridge has closed it, and from then on it only throws.
class Sharing {
 public:
  using Slot = SharedObjects::Slot;

  /// `cl` is the Device's. `transport` is the verdict's, or null for host-copy.
  Sharing(Device& device, const ClSide& cl, std::unique_ptr<Transport> transport, SharingSettings settings);

  /// Frees every object. Returns false if the GL context is not current, and they had to be leaked instead.
  bool close() noexcept;
  /// Throws `closed` or `wrong_thread`, naming `resource`.
  void check_usable(const std::string& resource) const;
  /// Throws `device_lost` if a call to the driver might never return.
  void check_not_hung(const std::string& resource) const;
  /// Throws `graphics` unless the Bridge's GL context is current.
  void check_gl_is_current(const std::string& resource) const;

  /// Shares a planned object, or one of the user's.
  Slot add(GlObject object);
  /// Frees an object, now or at the next `collect`. It may be called from any thread, at any time.
  void drop(Slot slot) noexcept;
  /// Frees the objects that were dropped on another thread, or while the GL context was not current.
  void collect();

  /// Makes `range` current for OpenCL. It may replace any entry's link.
  void prepare_for_cl(SharedEntry& entry, Access access, ByteRange range);
  /// The same, before data leaves for the host. It also waits to be sure that the acquire succeeded.
  void prepare_for_host(SharedEntry& entry, ByteRange range);
  /// Makes now every sharing call that a later `prepare_for_cl` might make. None can then fail and replace a
  /// link whose `cl_mem` the user already holds.
  void prepare_all_for_cl();
  /// Records a use by OpenCL that has been queued.
  void note_cl_use(SharedEntry& entry, Access access, ByteRange range) {
    parts_->hand_over.note_cl_use(entry, access, range);
  }
  /// Makes `range` current for GL, and records the use.
  void use_in_gl(SharedEntry& entry, Access access, ByteRange range);
  /// Must precede a declared read of `range` by the program's own code, so that a write by it will be found.
  void begin_unverified_read(SharedEntry& entry, Side side, ByteRange range);
  /// As ExternalMemory::revision describes.
  std::optional<std::uint64_t> revision(const SharedEntry& entry) const;
  /// Between these two, kernels may not use shared objects.
  void enter_scope() { ++scopes_in_use_; }
  void leave_scope() { --scopes_in_use_; }

  void force_host_copy(bool forced);
  const TransportStatus& status() const { return status_; }
  Device& device() const { return *device_; }

 private:
  /// Everything that holds driver objects, so that closing can free or leak it as one.
  struct Parts {
    Parts(Device& device, const ClSide& cl, std::unique_ptr<Transport> transport,
          const SharingSettings& settings, TransportStatus& status);

    SharedReadVerifier verifier;
    SharedObjects objects;
    HandOver hand_over;
    Failover failover;
  };

  void hand_to_cl();
  void retire(Slot slot);

  Device* device_;  // null once closed
  SharingSettings settings_;
  const std::thread::id owner_ = std::this_thread::get_id();
  gl::NativeContext gl_context_;
  TransportStatus status_;
  std::unique_ptr<Parts> parts_;
  int scopes_in_use_ = 0;

  std::mutex dropped_mutex_;
  std::vector<Slot> dropped_;
};

}  // namespace tandem::detail
