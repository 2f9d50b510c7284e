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
  Lease(Lease&&) noexcept = default;
  Lease& operator=(Lease&&) noexcept = default;

  /// Valid until the lease ends; null for an empty buffer.
  cl_mem memory() const;
  /// The in-order queue that kernels run on. Work on any other must finish before the lease ends.
  cl_command_queue queue() const;

 private:
  friend class ManagedMemory;
  explicit Lease(std::shared_ptr<detail::HandleState> state) : state_(std::move(state)) {}

  std::shared_ptr<detail::HandleState> state_;
};

/// What buffers and images have in common: a named handle to memory that Tandem moves between the device,
/// the host and the disk. Copies share the memory, and the last one frees it. Once the Device has closed,
/// everything but `name` and `bytes` throws `closed`.
class ManagedMemory {
 public:
  const std::string& name() const;
  Bytes bytes() const;
  BufferId id() const;
  /// `device` from the moment a restore begins.
  Place place() const;

  /// Restores it now and keeps it on the device until `unpin`. Throws `over_budget` if it cannot fit.
  void pin() const;
  void unpin() const;
  void set_priority(Priority priority) const;
  /// Says that it is needed next, and starts to restore it if that displaces nothing needed as soon. Contents
  /// on the host travel in the background; a source or the disk is read before this returns.
  /// Returns whether it is now on the device or on its way.
  bool prefetch() const;
  /// Takes it off the device now, unless it is pinned, leased or borrowed.
  void evict() const;
  /// Restores it, unless `access` is `overwrite`. Throws `over_budget` if it cannot fit. A write under `read`
  /// is found and kept.
  Lease lease(Access access = Access::read_write) const;

  explicit operator bool() const { return state_ != nullptr; }
  bool operator==(const ManagedMemory&) const = default;

 protected:
  ManagedMemory() = default;
  explicit ManagedMemory(std::shared_ptr<detail::HandleState> state) : state_(std::move(state)) {}
  const std::shared_ptr<detail::HandleState>& state() const { return state_; }
  Arg managed_arg(ValueType element) const;

 private:
  std::shared_ptr<detail::HandleState> state_;
};

}  // namespace tandem
