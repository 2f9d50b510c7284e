#pragma once

#include <memory>
#include <string>

#include <tandem/compute/arg.hpp>
#include <tandem/compute/cl_types.hpp>
#include <tandem/compute/memory.hpp>

namespace tandem {

/// Lends a buffer's `cl_mem` to another library, such as CLBlast. The buffer stays on the device until the
/// lease has ended and the work queued on `queue()` during it has finished.
class Lease {
 public:
  /// Takes over another lease, which is then empty.
  Lease(Lease&&) noexcept = default;
  /// Ends this lease, and takes over another.
  Lease& operator=(Lease&&) noexcept = default;

  /// The buffer's `cl_mem`, which is valid until the lease ends. It is null for a buffer of no bytes.
  cl_mem memory() const;
  /// The in-order queue that kernels run on. Work on any other must finish before the lease ends.
  cl_command_queue queue() const;

 private:
  friend class ManagedMemory;
  explicit Lease(std::shared_ptr<detail::HandleState> state) : state_(std::move(state)) {}

  std::shared_ptr<detail::HandleState> state_;
};

/// What buffers and images have in common: a named handle to memory that Tandem moves between the device, the
/// host and the disk. Copies of a handle share the memory, and the last one frees it.
///
/// Once the Device has closed, everything but `name` and `bytes` throws `closed`. A handle that is
/// default-constructed or moved from has a size of 0, and any other use of it throws `closed`.
class ManagedMemory {
 public:
  /// The name that it was given.
  const std::string& name() const;
  /// Its size.
  Bytes bytes() const;
  /// Its id in `Device::buffers`.
  BufferId id() const;
  /// Where its contents are. That is `Place::device` from the moment a restore begins.
  Place place() const;

  /// Restores it now and keeps it on the device until `unpin`. Throws `over_budget` if it cannot fit.
  void pin() const;
  /// Lets it be evicted again.
  void unpin() const;
  /// Changes how early it is evicted, compared with other buffers.
  void set_priority(Priority priority) const;
  /// Says that it is needed next, and starts to restore it, unless that would evict something that is needed
  /// as soon. The contents travel in the background, but a source that is not thread-safe runs before this
  /// returns. Returns whether it is now on the device or on its way.
  bool prefetch() const;
  /// Takes it off the device now, unless it is pinned, leased or borrowed.
  void evict() const;
  /// Says that its contents are no longer needed. It reads as zeros from here on, nothing is written back,
  /// and its memory is free for the next buffer. Kernels that are already queued still see the contents.
  void discard() const;
  /// Says that its Source may run on any thread, and on several at once. It is then run in the background,
  /// ahead of the launch that needs it.
  void mark_source_thread_safe() const;
  /// Lends its `cl_mem`, and first restores it unless `access` is `overwrite`. Throws `over_budget` if it
  /// cannot fit. A write under a lease for reading is detected and kept.
  Lease lease(Access access = Access::read_write) const;

  /// Whether the handle refers to memory.
  explicit operator bool() const { return state_ != nullptr; }
  /// Whether both handles refer to the same memory.
  bool operator==(const ManagedMemory&) const = default;

 protected:
  /// An empty handle.
  ManagedMemory() = default;
  /// A handle to memory that the Device has just made.
  explicit ManagedMemory(std::shared_ptr<detail::HandleState> state) : state_(std::move(state)) {}
  /// What the copies of this handle share. It is null for an empty handle.
  const std::shared_ptr<detail::HandleState>& state() const { return state_; }
  /// A kernel argument that fits a pointer to `element`.
  Arg managed_arg(ValueType element) const;

 private:
  std::shared_ptr<detail::HandleState> state_;
};

}  // namespace tandem
