#pragma once

#include "residency/entry.hpp"

namespace tandem::detail {

class Residency;

/// Decides which evicted buffers are packed, and makes and drops their packed copies.
///
/// A packed copy is an Entry of its own, which no handle refers to. It starts on the device, and is then
/// evicted, spilled, restored and prefetched like any buffer. So what packs well stays on the device while it
/// fits there, and crosses the link small when it does not.
class PackedCopies {
 public:
  PackedCopies(Residency& residency, Packing packing);

  /// Tells the planner whether a new buffer might pack.
  void add(Entry& entry);
  /// Measures a buffer that the planner expects to pack. If it does not, this tells the planner, and returns
  /// true.
  bool proves_unpackable(Entry& entry);
  /// Packs a buffer that is being evicted, if it shrinks and there is room. The entry must be held and
  /// verified.
  void try_to_pack(Entry& entry);
  /// Fills the block of a held entry from its packed copy, or else drops that copy in favour of another.
  void unpack(Entry& entry, const std::string& cause);
  /// Unpacks `range` on the host, and evicts nothing.
  void read(Entry& entry, ByteRange range, std::byte* to);
  /// Frees the entry's packed copy, if it has one.
  void drop(Entry& entry) noexcept;

  /// A buffer is packed before its block is freed, so this much of the budget is kept free while that goes
  /// on.
  Bytes elbow_room() const;
  /// How much smaller the packed copies are than their contents.
  Bytes saved() const { return saved_; }
  void end_frame();

 private:
  bool is_eligible(const Entry& entry) const;
  /// Whether the contents that the entry has on the device are worth packing. It leaves the plan in the
  /// entry.
  bool shrinks(Entry& entry);
  /// Keeps the entry, its backoff and the planner agreed on whether it is worth packing.
  void record_outcome(Entry& entry, bool is_worth_packing);
  bool bring_to_device(Entry& copy, const std::string& cause);
  static PackedPair pair_of(const Entry& entry);

  Residency& residency_;
  bool is_on_;
  Packer packer_;
  Bytes largest_packable_ = 0;
  unsigned fitting_frames_ = 0;
  /// For this many frames nothing is packed, and a packed copy goes once it has been unpacked.
  unsigned settling_frames_ = 0;
  Bytes saved_ = 0;
};

}  // namespace tandem::detail
