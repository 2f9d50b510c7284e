#pragma once

#include <deque>
#include <future>
#include <map>
#include <memory>
#include <span>

#include "driver/driver.hpp"
#include "tiers/extents.hpp"

namespace tandem::detail {

class HostHeap;

/// Memory from a HostHeap, which must outlive it. Its contents are undefined at first.
class HostBlock {
 public:
  void reset() noexcept { heap_.reset(); }
  std::span<std::byte> bytes() const { return heap_ ? heap_.get_deleter().bytes : std::span<std::byte>(); }
  explicit operator bool() const { return heap_ != nullptr; }

 private:
  friend class HostHeap;
  struct GiveBack {
    Bytes address;
    std::span<std::byte> bytes;
    void operator()(HostHeap* heap) const;
  };
  std::unique_ptr<HostHeap, GiveBack> heap_;
};

/// The host tier's allocator. Transfers reach full speed only from pinned memory, and pinning costs far more
/// than a transfer, so memory is pinned in large slabs that are kept for reuse. Beyond `pinned_cap`, or if
/// the driver refuses, slabs are ordinary memory. While the heap grows, its next slabs are pinned in the
/// background.
class HostHeap {
 public:
  HostHeap(Driver& driver, Bytes pinned_cap) : driver_(driver), pinned_cap_(pinned_cap) {}
  HostHeap(const HostHeap&) = delete;
  HostHeap& operator=(const HostHeap&) = delete;
  ~HostHeap();

  /// Returns an empty block if the slabs would then take more than `limit`, or the host is out of memory.
  HostBlock try_allocate(Bytes size, Bytes limit);
  /// The same, but it never waits for a large slab to be pinned. It returns an empty block instead, and a
  /// later call gets that slab.
  HostBlock try_allocate_at_once(Bytes size, Bytes limit);
  /// Frees empty slabs until the rest take at most `limit`.
  void trim_to(Bytes limit);
  /// Frees the slabs that have been empty ever since the last call.
  void trim_idle();

  Bytes in_use() const { return in_use_; }
  /// The size of all slabs, those that are being pinned included.
  Bytes footprint() const { return footprint_; }

 private:
  friend class HostBlock;
  struct Slab {
    Bytes size = 0;
    std::byte* data = nullptr;
    ClMemory pinned;  // empty for ordinary memory
    std::size_t blocks = 0;
    bool was_used = true;
  };
  struct Order {
    Bytes size = 0;
    bool is_pinned = false;
    std::future<Slab> slab;
  };
  using Slabs = std::map<Bytes, Slab>;  // keyed by an offset in this heap's own address space

  HostBlock take(Bytes size);
  /// The size of the next slab for blocks of `size`, or 0 if it would pass `limit`.
  Bytes next_slab_size(Bytes size, Bytes limit) const;
  bool can_pin(Bytes size) const;
  /// Any thread may call this. The slab has no data if the host is out of memory.
  Slab make_slab(Bytes size, bool is_pinned) const;
  /// Counts a slab against the limits. It is made in the background, or else when it is received.
  void order_slab(Bytes size, std::launch when);
  /// Orders the next slab in the background, and returns whether it is one that takes long to pin.
  bool pin_ahead(Bytes size, Bytes limit);
  void receive_slab();
  Slabs::iterator free_slab(Slabs::iterator slab);
  void free_memory(Slab& slab);

  Driver& driver_;
  Bytes pinned_cap_;
  Slabs slabs_;
  std::deque<Order> orders_;
  Extents free_;
  Bytes next_address_ = 0;
  Bytes in_use_ = 0;
  Bytes footprint_ = 0;
  Bytes pinned_ = 0;
  std::size_t empty_slabs_ = 0;
};

}  // namespace tandem::detail
