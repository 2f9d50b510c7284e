#pragma once

#include <list>
#include <mutex>
#include <thread>

#include <tandem/compute/detail/device_calls.hpp>
#include <tandem/compute/device.hpp>
#include <tandem/interop/detail/gl/objects.hpp>

#include "gl/window_system.hpp"
#include "sharing/gl_checksummer.hpp"
#include "sharing/range_set.hpp"
#include "transports/transport.hpp"

namespace tandem::detail {

enum class Side { gl, cl };

/// Uses by the program's own code that were declared to read the first `bytes` of one half of an object.
struct UnverifiedRead {
  Side side = Side::cl;
  Bytes bytes = 0;
  /// The checksum from before them, in the form of that side.
  Checksum in_cl;
  gl::Buffer in_gl;
};

/// One shared object. The members are in the order in which they must be made, and end in reverse.
struct SharedEntry {
  Reservation charge;
  /// Its GL half, where that is on another card.
  Reservation listing;
  GlObject object;
  /// Missing only if a change of transport found no room; GL then has the contents.
  std::unique_ptr<Link> link;
  /// The transport that made the link.
  Transport* carrier = nullptr;
  bool is_acquired = false;
  /// What each API has written and the other has yet to be given.
  RangeSet newer_in_cl;
  RangeSet newer_in_gl;
  std::optional<UnverifiedRead> unverified;
  /// Grows with each declared write.
  std::uint64_t version = 0;
  bool is_lost = false;

  RangeSet& newer_in(Side side) { return side == Side::cl ? newer_in_cl : newer_in_gl; }
};

struct SharingSettings {
  Verdict verdict;
  /// Why the transports before it were passed over.
  std::string reason;
  WorkaroundSet workarounds;
  HostCopyOptions host_copy;
  bool is_one_card = true;
};

/// Keeps all shared objects on one side at a time, and knows which side has each one's newer contents.
///
/// Handles keep it alive past its Bridge, which closes it: from then on it only throws.
class Sharing {
 public:
  using Slot = std::list<SharedEntry>::iterator;

  /// `cl` is the Device's. `sharing` is the verdict's transport, or null for host-copy.
  Sharing(Device& device, const ClSide& cl, std::unique_ptr<Transport> sharing, SharingSettings settings);

  /// Frees every object. False if the GL context is not current, and they had to be abandoned instead.
  bool close() noexcept;
  /// Throws `closed` or `wrong_thread`, naming `resource`.
  void check_usable(const std::string& resource) const;
  /// Throws `device_lost` if a call to the driver might never return.
  void check_not_hung(const std::string& resource) const;
  /// Throws `graphics`.
  void check_gl_is_current(const std::string& resource) const;

  /// Takes a planned object, or one of the user's.
  Slot add(GlObject object);
  /// May be called from any thread, at any time.
  void drop(Slot slot) noexcept;
  /// Frees what was dropped when it could not be freed.
  void collect();

  /// Makes `range` current for OpenCL. It may replace any entry's link.
  void prepare_for_cl(SharedEntry& entry, Access access, ByteRange range);
  /// The same, before data leaves for the host: it also makes sure that the hand-over succeeded.
  void prepare_for_host(SharedEntry& entry, ByteRange range);
  /// Makes every call of the transport that a later `prepare_for_cl` might, so that none can fail and replace
  /// a link whose handle the user already holds.
  void settle_links();
  void note_cl_use(SharedEntry& entry, Access access, ByteRange range);
  void use_in_gl(SharedEntry& entry, Access access, ByteRange range);
  /// Comes between making `range` current on a side and a declared read of it by the program's own code, so
  /// that a write by that code will be found.
  void begin_unverified_read(SharedEntry& entry, Side side, ByteRange range);
  /// Follows `note_cl_use` for such a read. Where no checksum covers it, it counts as a write.
  void note_unverified_cl_read(SharedEntry& entry, ByteRange range);
  /// Between these two, kernels may not take shared objects.
  void enter_scope() { ++scopes_in_use_; }
  void leave_scope() { --scopes_in_use_; }

  void force_host_copy(bool forced);
  const TransportStatus& status() const { return status_; }
  Device& device() const { return *device_; }

 private:
  void check_fits_device(const GlObject& object) const;
  Transport& carrier_for(const GlObject& object) const;
  void charge_for(SharedEntry& entry, Bytes link_bytes);
  void establish(SharedEntry& entry);
  void link(SharedEntry& entry);
  void unlink(SharedEntry& entry);
  void retire(Slot slot);
  void check_not_imported(const GlObject& object) const;

  void hand_to_cl();
  void confirm_acquire();
  void hand_to_gl();
  void refresh_cl(SharedEntry& entry, ByteRange range);
  void refresh_gl(SharedEntry& entry, ByteRange range);
  void wait_for_kernels();

  void verify_before_use(SharedEntry& entry, Side side, Access access, ByteRange range);
  /// Marks what the entry's unverified read has changed as newer on its side. It waits for that side.
  void verify_read(SharedEntry& entry);

  void relink_all(bool forced);
  void downgrade(const TransportFailure& failure);
  [[noreturn]] void report_loss(std::span<SharedEntry* const> lost);

  Device* device_;
  SharingSettings settings_;
  const std::thread::id owner_ = std::this_thread::get_id();
  gl::NativeContext gl_context_;
  TransportStatus status_;

  std::unique_ptr<Transport> transport_;
  std::unique_ptr<Transport> host_copy_;
  std::unique_ptr<GlChecksummer> gl_checksummer_;
  std::list<SharedEntry> entries_;

  Side side_ = Side::gl;
  /// Whether every entry is linked and, if in place, acquired: a kernel then has nothing to wait for.
  bool is_all_with_cl_ = false;
  /// Whether commands have been queued behind an acquire that has yet to be confirmed; and whether that
  /// acquire then failed, so that they ran without their data.
  bool relies_on_acquire_ = false;
  bool is_spoiled_ = false;
  /// The managed buffers that those commands wrote.
  std::vector<std::string> spoilt_buffers_;
  bool has_new_links_ = false;
  bool gl_has_written_ = false;
  int scopes_in_use_ = 0;

  std::mutex dropped_mutex_;
  std::vector<Slot> dropped_;
};

}  // namespace tandem::detail
