#pragma once

#include <functional>
#include <optional>
#include <span>

#include <tandem/compute/detail/cl_memory.hpp>

#include "driver/driver.hpp"

namespace tandem::detail {

/// How some contents pack best, and how large they then are.
struct PackingPlan {
  cl_uint predictor = 0;
  Bytes bytes = 0;
};

/// A buffer on the device, and its packed copy there.
struct PackedPair {
  cl_mem contents = nullptr;
  Bytes bytes = 0;
  cl_mem packed = nullptr;
  /// `plan.bytes` is the size of `packed`.
  PackingPlan plan;
};

/// Runs the kernels that pack and unpack, and decides nothing. Its program is built at the first use.
///
/// Measuring and packing wait for their result. They do not run on the kernel queue, so the caller first
/// waits for the kernels that use the memory. If the driver refuses, they throw only if the device is lost.
class Packer {
 public:
  /// The kernels count words in 32 bits.
  static constexpr Bytes most_bytes = 4 * gib;

  explicit Packer(Driver& driver) : driver_(driver) {}

  std::optional<PackingPlan> measure(cl_mem contents, Bytes bytes);
  /// Returns whether the packed copy is complete, and has been seen to unpack to the same contents.
  bool pack(const PackedPair& pair);
  /// These queue the two parts of unpacking what `pack` has made, and return the driver's status. Contents
  /// that end with a whole tile have no tail, and that call then queues nothing.
  cl_int enqueue_unpack_tiles(const Enqueue& order, const PackedPair& pair) const;
  static cl_int enqueue_unpack_tail(const Enqueue& order, const PackedPair& pair);

  /// Fills `to` with the bytes of a packed copy from an offset on.
  using PackedReader = std::function<void(Bytes offset, std::span<std::byte> to)>;
  /// Unpacks `range` of contents that have `bytes` in all, without the device.
  static void unpack_on_host(const PackedReader& read, const PackingPlan& plan, Bytes bytes, ByteRange range,
                             std::byte* to);

 private:
  void build();
  /// Runs `calls`, and returns whether they threw nothing and all their commands succeeded.
  bool succeeds(const std::function<void()>& calls);
  /// The place of the next command on the service queue.
  Enqueue next() { return {driver_.service_queue(), nullptr, commands_.emplace_back().event.put()}; }
  /// Waits for those commands, and throws if one has failed.
  void confirm();
  template <class... Arguments>
  cl_int enqueue(const Enqueue& order, const ClKernel& kernel, std::size_t items,
                 Arguments... arguments) const;

  Driver& driver_;
  bool has_failed_to_build_ = false;
  ClKernel measure_;
  ClKernel pack_;
  ClKernel unpack_;
  std::size_t group_size_ = 1;
  std::vector<Command> commands_;
  /// What each work-group has counted. It is in host memory, so the ledger does not count it.
  ClMemory counts_;
  /// Where results are read to. It outlives a read that the driver has lost track of.
  std::vector<cl_uint> results_;
};

}  // namespace tandem::detail
