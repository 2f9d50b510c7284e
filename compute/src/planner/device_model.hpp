#pragma once

#include <span>
#include <vector>

#include <tandem/compute/access.hpp>
#include <tandem/compute/detail/replay.hpp>

#include "planner/planner.hpp"
#include "planner/prefetch_window.hpp"

namespace tandem::detail {

/// Stands in for a device by counting bytes, and asks the real Planner what to evict. Transfers take no time.
class DeviceModel {
 public:
  struct Use {
    Slot slot = 0;
    Access access = Access::read;
    /// Whether the contents are known to be zeros, which need no upload.
    bool finds_zeros = false;
  };

  explicit DeviceModel(Policy policy) : planner_(policy) {}

  const ReplayTotals& totals() const { return totals_; }

  /// Sets the room for buffers, and evicts down to it.
  void set_room(Bytes room);
  /// Says whether what lacks the room overflows the host too, and goes to the disk.
  void set_spilling(bool is_spilling) { is_spilling_ = is_spilling; }
  /// Adds a buffer whose contents are on the host.
  Slot add(Bytes bytes, Priority priority = Priority::normal);
  /// The host replaces the whole contents.
  void write(Slot slot);
  void discard(Slot slot);
  void drop(Slot slot);
  /// `uses` lists each buffer once. Throws `over_budget` if they do not fit together.
  void launch(std::span<const Use> uses);
  /// Does what the Prefetcher does after a launch. `leeway` is the room beyond the largest working set.
  void prefetch(Bytes leeway);
  void end_frame() { planner_.end_frame(); }

 private:
  struct Modelled {
    Bytes bytes = 0;
    bool resident = false;
    bool dirty = false;
    bool was_last_updated = false;
    /// Whether its last use found zeros, as its next is then expected to.
    bool held_zeros = false;
    /// Whether it has been discarded, and not written since.
    bool is_discarded = false;
  };

  void restore(Slot slot, bool uploads);
  void evict(Slot slot);
  void make_room(Bytes bytes);
  /// Returns false if that would displace something that is needed sooner.
  bool make_way_for(Slot wanted, Bytes bytes, PrefetchWindow::Action action);

  Planner planner_;
  std::vector<Modelled> buffers_;
  std::vector<SlotUse> slot_uses_;
  /// The buffers that have been prefetched and not used yet.
  std::vector<Slot> ahead_;
  Bytes room_ = 0;
  Bytes used_ = 0;
  bool is_spilling_ = false;
  ReplayTotals totals_;
};

}  // namespace tandem::detail
