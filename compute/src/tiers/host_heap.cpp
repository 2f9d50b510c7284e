#include "tiers/host_heap.hpp"

#include <algorithm>
#include <new>
#include <tandem/compute/detail/cl_memory.hpp>

#include "tiers/background.hpp"

namespace tandem::detail {
namespace {

constexpr Bytes block_alignment = 128;  // the alignment of OpenCL's widest type
constexpr std::align_val_t slab_alignment{4096};
/// A smaller slab is pinned in a few milliseconds.
constexpr Bytes least_slab_pinned_ahead = 8 * mib;
constexpr std::size_t most_slabs_ahead = 4;

Bytes padded_size(Bytes size) { return round_up(std::max<Bytes>(size, 1), block_alignment); }

}  // namespace

HostHeap::~HostHeap() {
  while (!orders_.empty()) receive_slab();
  for (auto& [address, slab] : slabs_) free_memory(slab);
}

HostBlock HostHeap::try_allocate(Bytes size, Bytes limit) {
  if (HostBlock block = take(size)) return block;
  while (!orders_.empty()) {
    const bool was_late = !is_ready(orders_.front().slab);
    receive_slab();
    HostBlock block = take(size);
    if (!block) continue;
    // The slab is replaced, and by two if it was not ready in time.
    pin_ahead(size, limit);
    if (was_late) pin_ahead(size, limit);
    return block;
  }
  if (padded_size(size) > limit) return {};
  trim_to(limit - padded_size(size));
  const Bytes slab = next_slab_size(size, limit);
  if (slab == 0) return {};
  order_slab(slab, std::launch::deferred);
  while (!orders_.empty()) receive_slab();
  // A heap that needs a second slab is likely to need a third.
  if (slabs_.size() > 1) pin_ahead(size, limit);
  return take(size);
}

HostBlock HostHeap::try_allocate_at_once(Bytes size, Bytes limit) {
  while (!orders_.empty() && is_ready(orders_.front().slab)) receive_slab();
  if (HostBlock block = take(size)) return block;
  return pin_ahead(size, limit) || !orders_.empty() ? HostBlock() : try_allocate(size, limit);
}

HostBlock HostHeap::take(Bytes size) {
  const std::optional<Bytes> address = free_.take(padded_size(size));
  if (!address) return {};
  auto& [slab_address, slab] = *std::prev(slabs_.upper_bound(*address));
  if (slab.blocks++ == 0) --empty_slabs_;
  slab.was_used = true;
  in_use_ += size;

  HostBlock block;
  block.heap_ = {this, {*address, {slab.data + (*address - slab_address), size}}};
  return block;
}

void HostBlock::GiveBack::operator()(HostHeap* heap) const {
  heap->in_use_ -= bytes.size();
  heap->free_.give({address, padded_size(bytes.size())});
  if (--std::prev(heap->slabs_.upper_bound(address))->second.blocks == 0) ++heap->empty_slabs_;
}

// Slabs get larger as the heap grows. Each holds a whole number of blocks of this size, since the next blocks
// are likely to be the same.
Bytes HostHeap::next_slab_size(Bytes size, Bytes limit) const {
  const Bytes padded = padded_size(size);
  if (padded > limit || footprint_ > limit - padded) return 0;
  const Bytes usual = std::min({std::clamp(footprint_, 256 * kib, 64 * mib), limit / 8, limit - footprint_});
  return std::max(usual / padded, Bytes{1}) * padded;
}

bool HostHeap::can_pin(Bytes size) const {
  return pinned_ + size <= pinned_cap_ && size <= driver_.info().max_allocation && !driver_.is_lost();
}

HostHeap::Slab HostHeap::make_slab(Bytes size, bool is_pinned) const {
  Slab slab{.size = size};
  cl_int status = CL_SUCCESS;
  if (ClMemory buffer =
          is_pinned ? create_pinned_buffer(driver_.info(), driver_.context(), size, status) : ClMemory()) {
    void* data = clEnqueueMapBuffer(driver_.pinning_queue(), buffer.get(), CL_TRUE,
                                    CL_MAP_WRITE_INVALIDATE_REGION, 0, size, 0, nullptr, nullptr, &status);
    if (status == CL_SUCCESS) {
      slab.data = static_cast<std::byte*>(data);
      slab.pinned = std::move(buffer);
      return slab;
    }
  }
  slab.data = static_cast<std::byte*>(operator new(size, slab_alignment, std::nothrow));
  return slab;
}

void HostHeap::order_slab(Bytes size, std::launch when) {
  const bool is_pinned = can_pin(size);
  orders_.push_back({size, is_pinned, std::async(when, &HostHeap::make_slab, this, size, is_pinned)});
  footprint_ += size;
  if (is_pinned) pinned_ += size;
}

bool HostHeap::pin_ahead(Bytes size, Bytes limit) {
  const Bytes slab = next_slab_size(size, limit);
  if (slab < least_slab_pinned_ahead || !can_pin(slab)) return false;
  // What is pinned on a guess stays small beside what has been needed, unless nothing else is under way.
  const bool is_modest = orders_.size() < most_slabs_ahead && orders_.size() * slab <= in_use_ / 2;
  if (is_modest) order_slab(slab, std::launch::async);
  return true;
}

void HostHeap::receive_slab() {
  Order order = std::move(orders_.front());
  orders_.pop_front();
  const HangWatch::Call call(driver_.watch(), "pin host memory");
  Slab slab = order.slab.get();
  if (order.is_pinned && !slab.pinned) pinned_ -= order.size;
  if (slab.data == nullptr) {
    footprint_ -= order.size;
    return;
  }
  slabs_.emplace(next_address_, std::move(slab));
  free_.give({next_address_, order.size});
  next_address_ += order.size + block_alignment;  // the gap keeps free ranges from joining across slabs
  ++empty_slabs_;
}

void HostHeap::free_memory(Slab& slab) {
  if (!slab.pinned) {
    operator delete(slab.data, slab_alignment);
    return;
  }
  pinned_ -= slab.size;
  if (driver_.is_lost()) return;
  const HangWatch::Call call(driver_.watch(), "free pinned memory");
  clEnqueueUnmapMemObject(driver_.service_queue(), slab.pinned.get(), slab.data, 0, nullptr, nullptr);
  clFinish(driver_.service_queue());
}

HostHeap::Slabs::iterator HostHeap::free_slab(Slabs::iterator slab) {
  free_.forget(slab->first);
  free_memory(slab->second);
  footprint_ -= slab->second.size;
  --empty_slabs_;
  return slabs_.erase(slab);
}

void HostHeap::trim_to(Bytes limit) {
  while (footprint_ > limit && !orders_.empty()) receive_slab();
  for (auto slab = slabs_.begin(); slab != slabs_.end() && footprint_ > limit && empty_slabs_ != 0;) {
    slab = slab->second.blocks == 0 ? free_slab(slab) : std::next(slab);
  }
}

void HostHeap::trim_idle() {
  while (!orders_.empty()) receive_slab();
  for (auto slab = slabs_.begin(); slab != slabs_.end();) {
    const bool was_used = std::exchange(slab->second.was_used, slab->second.blocks != 0);
    slab = was_used || slab->second.blocks != 0 ? std::next(slab) : free_slab(slab);
  }
}

}  // namespace tandem::detail
