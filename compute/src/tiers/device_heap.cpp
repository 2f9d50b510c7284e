#include "tiers/device_heap.hpp"

namespace tandem::detail {
namespace {

constexpr std::uint64_t pool_idle_frames = 8;
constexpr Bytes pool_idle_bytes = 256 * mib;

}  // namespace

cl_int DeviceHeap::allocate(const Shape& shape, Account account, const std::string& name,
                            DeviceBlock& block) {
  ClMemory memory;
  const cl_int status = allocate_reserved(shape, name, memory);
  if (status == CL_SUCCESS) block = {ledger_.charge(account, shape.bytes), std::move(memory), shape};
  return status;
}

cl_int DeviceHeap::allocate_reserved(const Shape& shape, const std::string& name, ClMemory& memory) {
  const HangWatch::Call call(driver_.watch(), "allocate", name);
  const cl_int status = create_committed(driver_, shape, name, memory);
  if (status == CL_SUCCESS) ++ledger_.counters().allocations;
  return status;
}

DeviceBlock DeviceHeap::borrow(const Shape& shape, cl_mem memory) {
  return {ledger_.charge(Account::compute, shape.bytes), ClMemory::retain(memory), shape};
}

void DeviceHeap::give_back(DeviceBlock block) {
  ledger_.transfer(block.charge, Account::pool);
  pool_.put(std::move(block), driver_.journal().frame());
}

DeviceBlock DeviceHeap::reuse(const Shape& shape, Account account) {
  DeviceBlock block = pool_.take(shape);
  ledger_.transfer(block.charge, account);
  return block;
}

void DeviceHeap::free_oldest_pooled() {
  // The driver frees the memory only once those kernels have ended, so it must stay charged until then.
  if (!driver_.is_lost()) timeline_.wait(pool_.oldest().block.last_use);
  const Shape shape = pool_.oldest().block.shape;
  const HangWatch::Call call(driver_.watch(), "free device memory");
  pool_.take(shape);
}

void DeviceHeap::trim_pool() {
  while (!pool_.empty() && !driver_.is_lost()) {
    const Pool::Idle& oldest = pool_.oldest();
    const Bytes pooled = ledger_.charged(Account::pool);
    const bool is_stale = driver_.journal().frame() - oldest.since_frame > pool_idle_frames;
    // With little memory to spare, buffers are being evicted and restored, and restores will reuse the pool.
    const bool is_surplus = pooled > pool_idle_bytes && pooled < ledger_.spare() / 2;
    if (!(is_stale || is_surplus) || !timeline_.has_passed(oldest.block.last_use)) return;
    free_oldest_pooled();
  }
}

}  // namespace tandem::detail
