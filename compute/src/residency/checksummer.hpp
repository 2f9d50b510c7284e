#pragma once

#include <tandem/compute/detail/checksum.hpp>

#include "driver/timeline.hpp"
#include "tiers/host_heap.hpp"

namespace tandem::detail {

/// The sums of one launch's work-groups, on the host. Each has the launch's stamp added, so that sums which
/// an earlier launch has left behind never give the right total.
struct PartialSums {
  HostBlock sums;
  std::uint64_t stamp = 0;

  std::uint64_t total() const;
};

struct ChecksumResult {
  /// `has_failed` and `value` are final once this ticket has passed. Until then, `pending` exists.
  Ticket ticket = 0;
  std::weak_ptr<const PartialSums> pending;
  bool has_failed = false;
  std::uint64_t value = 0;
};

/// Computes checksums of buffers on the device, in order with the kernels. Its program is built at the first
/// use. If the driver refuses, the result is unknown; that throws only if the device is lost.
class Checksummer {
 public:
  Checksummer(Driver& driver, Timeline& timeline);

  /// The checksum of any number of zeros, which needs no kernel.
  static Checksum of_zeros();
  /// Queues the checksum of the first `bytes` of a buffer. It does not wait, but NVIDIA's driver does, for
  /// the kernels before it.
  Checksum start(cl_mem buffer, Bytes bytes);
  /// Computes the checksum again, waits for it and the kernels before it, and compares it with `earlier`.
  Comparison compare(const Checksum& earlier, cl_mem buffer, Bytes bytes);
  /// Waits for the later of two checksums, and compares them.
  Comparison compare(const Checksum& earlier, const Checksum& later);
  /// The same, but unchanged contents may be reported before the kernels are confirmed.
  /// NVIDIA reports a kernel's end only after the uploads that were queued before it, so waiting for that
  /// would leave the link idle.
  Comparison compare_unconfirmed(const Checksum& earlier, const Checksum& later);

 private:
  void build();
  Checksum enqueue(cl_mem buffer, cl_ulong bytes);

  Driver& driver_;
  Timeline& timeline_;
  /// The host memory that sums are read into. Such small blocks would fragment the heaps that transfers use.
  HostHeap results_;
  ClKernel kernel_;
  std::size_t group_size_ = 1;
  std::uint64_t stamp_ = 0;
  /// One sum for each work-group. It is in host memory, so the ledger does not count it.
  ClMemory sums_;
};

}  // namespace tandem::detail
