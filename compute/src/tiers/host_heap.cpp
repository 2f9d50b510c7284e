#include "tiers/host_heap.hpp"

#include <algorithm>
#include <new>
#include <tandem/compute/detail/cl_memory.hpp>

namespace tandem::detail {
namespace {

constexpr Bytes block_alignment = 128;  // the alignment of OpenCL's widest type
constexpr std::align_val_t slab_alignment{4096};

}  // namespace

HostHeap::~HostHeap() {
  for (auto& [address, slab] : slabs_) free_memory(slab);
}

HostBlock HostHeap::try_allocate(Bytes size, Bytes limit) {
  const Bytes padded = round_up(std::max<Bytes>(size, 1), block_alignment);
  std::optional<Bytes> address = free_.take(padded);
  if (!address) {
    if (padded > limit) return {};
    trim_to(limit - padded);
    if (footprint_ + padded > limit) return {};
    // Slabs get larger as the heap grows. Each holds a whole number of blocks of this size, since the next
    // blocks are likely to be the same.
    const Bytes usual =
        std::min({std::clamp(footprint_, 256 * kib, 64 * mib), limit / 8, limit - footprint_});
    if (!add_slab(std::max(usual / padded, Bytes{1}) * padded)) return {};
    address = free_.take(padded);
  }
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
  heap->free_.give({address, round_up(std::max<Bytes>(bytes.size(), 1), block_alignment)});
  if (--std::prev(heap->slabs_.upper_bound(address))->second.blocks == 0) ++heap->empty_slabs_;
}

bool HostHeap::add_slab(Bytes size) {
  Slab slab{.size = size};
  if (pinned_ + size <= pinned_cap_ && size <= driver_.info().max_allocation && !driver_.is_lost()) pin(slab);
  if (!slab.pinned) slab.data = static_cast<std::byte*>(operator new(size, slab_alignment, std::nothrow));
  if (slab.data == nullptr) return false;
  slabs_.emplace(next_address_, std::move(slab));
  free_.give({next_address_, size});
  next_address_ += size + block_alignment;  // the gap keeps free ranges from joining across slabs
  footprint_ += size;
  ++empty_slabs_;
  return true;
}

void HostHeap::pin(Slab& slab) {
  ClMemory buffer = create_pinned_buffer(driver_.info(), driver_.context(), slab.size);
  if (!buffer) return;
  cl_int status = CL_SUCCESS;
  void* data = clEnqueueMapBuffer(driver_.service_queue(), buffer.get(), CL_TRUE,
                                  CL_MAP_WRITE_INVALIDATE_REGION, 0, slab.size, 0, nullptr, nullptr, &status);
  if (status != CL_SUCCESS) return;
  slab.data = static_cast<std::byte*>(data);
  slab.pinned = std::move(buffer);
  pinned_ += slab.size;
}

void HostHeap::free_memory(Slab& slab) {
  if (!slab.pinned) {
    operator delete(slab.data, slab_alignment);
    return;
  }
  pinned_ -= slab.size;
  if (driver_.is_lost()) return;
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
  for (auto slab = slabs_.begin(); slab != slabs_.end() && footprint_ > limit && empty_slabs_ != 0;) {
    slab = slab->second.blocks == 0 ? free_slab(slab) : std::next(slab);
  }
}

void HostHeap::trim_idle() {
  for (auto slab = slabs_.begin(); slab != slabs_.end();) {
    const bool was_used = std::exchange(slab->second.was_used, slab->second.blocks != 0);
    slab = was_used || slab->second.blocks != 0 ? std::next(slab) : free_slab(slab);
  }
}

}  // namespace tandem::detail
