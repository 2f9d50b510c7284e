#pragma once

#include <list>

#include <tandem/compute/buffer.hpp>
#include <tandem/compute/detail/checksum.hpp>

#include "handle_state.hpp"
#include "memory/host_heap.hpp"
#include "memory/pool.hpp"
#include "memory/spill_file.hpp"
#include "planner/planner.hpp"

namespace tandem::detail {

/// A transfer in flight for a buffer. It has at most one.
enum class Motion {
  none,
  arriving,  ///< Being restored into its block.
  leaving,   ///< Being written back; it keeps its block until that has succeeded.
};

/// One managed buffer or image: which places hold its current contents, and what keeps it on the device.
struct Entry final : Resource {
  std::string name;
  Shape shape;
  Slot slot = 0;
  Priority priority = Priority::normal;

  // The valid copies. At least one is always set, and each changes only once its transfer has succeeded.
  bool is_zeros = true;
  bool on_device = false;
  HostBlock host;
  SpillRecord disk;
  Source<std::byte> source;

  /// Whether a use that was declared to read may have changed the device's copy, and made the others stale.
  bool is_unverified = false;
  /// Of the copies off the device, once such a use has needed it.
  Checksum checksum;

  /// It can have a block that is not yet `on_device`: while arriving, or until an overwrite has been queued.
  DeviceBlock block;
  Motion motion = Motion::none;
  Command transfer;
  /// The host's end of the transfer, where that is not `host`.
  HostBlock in_transit;

  unsigned holds = 0;  ///< Operations in progress that need it where it is.
  unsigned leases = 0;
  bool pinned = false;
  bool borrowed = false;
  bool hidden_from_planner = false;  ///< The planner has been told that it is held.

  std::list<Entry*>* host_list = nullptr;  ///< Which of the backing's lists it is in.
  std::list<Entry*>::iterator host_position;

  std::uint64_t version = 0;     ///< Grows with each declared write.
  std::uint64_t last_write = 0;  ///< Its place among all writes on the device, counted from 1.
  std::uint64_t restores = 0;
  std::uint64_t evictions = 0;
  std::optional<std::uint64_t> last_frame;

  Bytes bytes() const { return shape.bytes; }
  bool is_fixed() const { return pinned || is_exposed(); }
  /// Someone else has its `cl_mem`, and may have queued work on it at any time.
  bool is_exposed() const { return borrowed || leases != 0; }
  /// Whether eviction can drop the device's copy, once that is verified to be unchanged.
  bool has_copy_off_device() const { return is_zeros || host || disk || source; }

  Place place() const {
    if (block && motion != Motion::leaving) return Place::device;
    if (is_zeros) return Place::zeros;
    if (host || motion == Motion::leaving) return Place::host;
    return disk ? Place::disk : Place::source;
  }

  void retire(Runtime& runtime) override;
  std::optional<BufferInfo> describe() const override {
    return BufferInfo{.id = id,
                      .name = name,
                      .bytes = bytes(),
                      .place = place(),
                      .restores = restores,
                      .evictions = evictions,
                      .priority = priority,
                      .pinned = pinned};
  }
};

/// One buffer that an operation needs on the device.
struct Use {
  Entry* entry = nullptr;
  Access access = Access::read;
};

}  // namespace tandem::detail
