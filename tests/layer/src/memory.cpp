// A device of limited size that takes memory at first use.

#include <tuple>

#include "driver.hpp"

namespace tandem::test::layer {
namespace {

bool is_in_use(const Allocation& allocation) {
  return std::ranges::any_of(allocation.last_uses, [](const auto& use) {
    cl_int status = CL_COMPLETE;
    real().clGetEventInfo(use.second, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof(status), &status, nullptr);
    return status > CL_COMPLETE;
  });
}

cl_int admit(const std::shared_ptr<Allocation>& allocation, cl_mem_flags flags) {
  const MemoryBehaviour& memory = behaviour().memory;
  if (memory.largest_allocation != 0 && allocation->size > memory.largest_allocation)
    return CL_INVALID_BUFFER_SIZE;
  if (memory.address_space != 0) {
    collect_memory();
    Bytes mapped = allocation->size;
    for (const auto& other : driver().allocations) mapped += other->size;
    if (mapped > memory.address_space) return ++counters().refusals, CL_OUT_OF_HOST_MEMORY;
  }
  if (allocation->pinned) {
    collect_memory();
    counters().pinned_bytes += allocation->size;
    counters().peak_pinned_bytes = std::max(counters().peak_pinned_bytes, counters().pinned_bytes);
  } else if (memory.when_full == WhenFull::refuse_creation || (flags & CL_MEM_COPY_HOST_PTR) != 0) {
    if (const cl_int status = commit(*allocation)) return status;
  }
  ++(allocation->pinned ? counters().pinned_allocations : counters().allocations);
  driver().allocations.push_back(allocation);
  return CL_SUCCESS;
}

cl_mem account_for(cl_mem handle, cl_mem_flags flags, bool is_pinned, cl_int* status) {
  if (handle == nullptr) return nullptr;
  std::size_t size = 0;
  real().clGetMemObjectInfo(handle, CL_MEM_SIZE, sizeof(size), &size, nullptr);
  const auto allocation = std::make_shared<Allocation>(size, is_pinned);
  if (const cl_int refusal = admit(allocation, flags)) {
    real().clReleaseMemObject(handle);
    return refuse(refusal, status);
  }
  track(handle)->allocation = allocation;
  return handle;
}

template <auto Entry, class... Rest>
cl_mem create_memory(cl_context context, cl_mem_flags flags, Rest... rest) {
  const bool is_pinned = (flags & CL_MEM_ALLOC_HOST_PTR) != 0 && !behaviour().memory.mirrors_host_buffers;
  return account_for((real().*Entry)(context, flags, rest...), flags, is_pinned,
                     std::get<sizeof...(Rest) - 1>(std::tie(rest...)));
}

cl_mem create_buffer_nv(cl_context context, cl_mem_flags flags, cl_bitfield nv_flags, std::size_t size,
                        void* contents, cl_int* status) {
  const std::scoped_lock lock(driver().mutex);
  constexpr cl_bitfield location_host = 1;
  return account_for(real().clCreateBuffer(context, flags, size, contents, status), flags,
                     nv_flags == location_host, status);
}

cl_mem create_sub_buffer(cl_mem parent, cl_mem_flags flags, cl_buffer_create_type type, const void* region,
                         cl_int* status) {
  const cl_mem handle = real().clCreateSubBuffer(parent, flags, type, region, status);
  if (handle != nullptr) track(handle)->allocation = find(parent)->allocation;
  return handle;
}

cl_mem create_image(cl_context context, cl_mem_flags flags, const cl_image_format* format,
                    const cl_image_desc* description, void* host, cl_int* status) {
  cl_mem image =
      create_memory<&cl_icd_dispatch::clCreateImage>(context, flags, format, description, host, status);
  if (image != nullptr) ++counters().images;
  return image;
}

}  // namespace

cl_int commit(Allocation& allocation) {
  if (allocation.pinned || allocation.committed) return CL_SUCCESS;
  collect_memory();
  const MemoryBehaviour& memory = behaviour().memory;
  const Bytes needed = counters().device_bytes + allocation.size;
  if (memory.capacity != 0 && needed + memory.taken_by_others > memory.capacity &&
      memory.when_full != WhenFull::grant) {
    ++counters().refusals;
    counters().lost = memory.when_full == WhenFull::lose_device || memory.when_full == WhenFull::hang_later;
    return suffer(memory.when_full == WhenFull::abort ? Mishap::abort : Mishap::refuse, memory.full_code);
  }
  allocation.committed = true;
  driver().cached -= std::min(driver().cached, allocation.size);
  counters().device_bytes = needed;
  counters().peak_device_bytes = std::max(counters().peak_device_bytes, needed);
  return CL_SUCCESS;
}

void collect_memory() {
  std::erase_if(driver().allocations, [](const std::shared_ptr<Allocation>& allocation) {
    if (allocation.use_count() > 1 || is_in_use(*allocation)) return false;
    for (const auto& [queue, event] : allocation->last_uses) real().clReleaseEvent(event);
    if (allocation->pinned) counters().pinned_bytes -= allocation->size;
    if (allocation->committed) counters().device_bytes -= allocation->size;
    if (allocation->committed && allocation->size < behaviour().memory.caches_below) {
      driver().cached += allocation->size;
    }
    return true;
  });
}

Bytes free_reading() {
  collect_memory();
  const MemoryBehaviour& memory = behaviour().memory;
  Bytes taken = memory.taken_by_others;
  if (memory.when_full != WhenFull::grant) taken += counters().device_bytes;
  if (memory.caches_below != 0) taken += driver().cached;
  return memory.capacity - std::min(taken, memory.capacity);
}

void* host_buffer_function() {
  return behaviour().memory.mirrors_host_buffers ? reinterpret_cast<void*>(create_buffer_nv) : nullptr;
}

void install_memory(cl_icd_dispatch& table) {
  table.clCreateBuffer = create_memory<&cl_icd_dispatch::clCreateBuffer>;
  table.clCreateImage = create_image;
  table.clCreateSubBuffer = create_sub_buffer;
}

}  // namespace tandem::test::layer
