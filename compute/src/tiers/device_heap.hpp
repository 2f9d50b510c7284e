#pragma once

#include "tiers/pool.hpp"

namespace tandem::detail {

/// The device tier. It alone creates, pools and releases the device memory of managed buffers, and it keeps
/// each block charged to the right account. It does not check the budget: its caller makes room first.
///
/// Allocating and freeing stall most drivers, so a block that is given back waits in a pool for the next
/// buffer of the same shape.
class DeviceHeap {
 public:
  DeviceHeap(Driver& driver, Timeline& timeline, Ledger& ledger)
      : driver_(driver), timeline_(timeline), ledger_(ledger) {}

  /// Gets a block of zeros from the driver, and returns the driver's status. It waits for the zeros.
  cl_int allocate(const Shape& shape, Account account, const std::string& name, DeviceBlock& block);
  /// The same for memory that a Reservation has charged already, and that the caller will own.
  cl_int allocate_reserved(const Shape& shape, const std::string& name, ClMemory& memory);
  /// A block for memory that the program allocated. It must be dropped, and never given back.
  DeviceBlock borrow(const Shape& shape, cl_mem memory);

  /// Puts a block into the pool.
  void give_back(DeviceBlock block);
  bool has_pooled() const { return !pool_.empty(); }
  bool has_pooled(const Shape& shape) const { return pool_.has(shape); }
  /// Takes a block out of the pool, which must have one of this shape. It holds stale contents.
  DeviceBlock reuse(const Shape& shape, Account account);
  /// Releases the block that has been pooled longest, after waiting for the kernels that use it.
  void free_oldest_pooled();
  /// Releases pooled blocks that have long been unused, or that exceed a modest total. It does not wait.
  void trim_pool();

 private:
  Driver& driver_;
  Timeline& timeline_;
  Ledger& ledger_;
  Pool pool_;
};

}  // namespace tandem::detail
