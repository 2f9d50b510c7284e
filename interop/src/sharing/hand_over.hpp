#pragma once

#include "sharing/shared_objects.hpp"

namespace tandem::detail {

/// What kernels did before an acquire that they depended on turned out to have failed.
struct FailedAcquire {
  /// Whether any ran. They had no input, so whatever they wrote is wrong.
  bool did_kernels_run = false;
  /// The managed buffers that they wrote.
  std::vector<std::string> managed_buffers;
};

/// Knows which side has the shared objects, and moves them to the other.
///
/// Objects that are shared in place go all together, in one acquire or release. Only if many have not been
/// needed by OpenCL for a while do those stay with GL, until one of them is. An object with a copy on each
/// side is brought up to date only when it is used, and only in the ranges that changed. A failed sharing
/// call throws TransportFailure, which the caller passes to Failover.
class HandOver {
 public:
  HandOver(Device& device, SharedObjects& objects, TransportStatus& status)
      : device_(device), objects_(objects), status_(status) {}

  /// Must precede `hand_to_cl` for each object that OpenCL is about to use.
  void note_needed_by_cl(SharedEntry& entry);
  /// Whether every object is linked and, if shared in place and needed, acquired, so that `hand_to_cl` has
  /// nothing to do.
  bool is_all_with_cl() const { return is_all_with_cl_; }
  /// Waits for GL, and queues the acquire. It waits for that only if an object is acquired for the first
  /// time.
  void hand_to_cl();
  /// Waits for the last acquire, and throws if it failed.
  void confirm_acquire();
  /// Queues the release behind the kernels, and waits for it.
  void hand_to_gl();

  /// Copies to OpenCL what GL has changed within `range`.
  void refresh_cl(SharedEntry& entry, ByteRange range);
  /// Copies to GL what OpenCL has changed within `range`. If there is any, it waits for the kernels.
  void refresh_gl(SharedEntry& entry, ByteRange range);

  /// Records a use by OpenCL that has been queued.
  void note_cl_use(SharedEntry& entry, Access access, ByteRange range);
  /// Records a use by GL that is about to be made.
  void note_gl_use(SharedEntry& entry, Access access, ByteRange range);
  /// Says that GL may have written to an object, so that the next hand-over needs a memory barrier.
  void note_possible_gl_write() { gl_has_written_ = true; }
  /// Says that an object has been added, or has lost its link.
  void note_unlinked_object() { is_all_with_cl_ = false; }

  /// What followed from the acquire that `confirm_acquire` last found to have failed. It is returned only
  /// once.
  FailedAcquire take_failed_acquire() { return std::exchange(failed_acquire_, {}); }

 private:
  /// Sets `is_left_out` of every object.
  void choose_objects_to_leave_out();
  void wait_for_kernels();

  Device& device_;
  SharedObjects& objects_;
  TransportStatus& status_;
  Side side_ = Side::gl;
  bool is_all_with_cl_ = false;
  /// How many objects have been needed after they were left out, since GL last had them all.
  int misses_ = 0;
  bool gl_has_written_ = false;
  /// Whether a kernel that writes a shared object has been queued since the last copy to GL.
  bool has_new_writes_ = false;
  /// Whether commands have been queued behind an acquire that has yet to be confirmed.
  bool relies_on_acquire_ = false;
  FailedAcquire failed_acquire_;
};

}  // namespace tandem::detail
