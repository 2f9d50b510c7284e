// cl_khr_external_memory_opaque_fd for the memory that Mesa's lavapipe exports, which llvmpipe also imports.
// Its descriptors are files in memory, so all three APIs really do share the same bytes.

#include <sys/mman.h>
#include <unistd.h>

#include "driver.hpp"

namespace tandem::test::layer {
namespace {

// The header that Mesa puts at the start of such a file.
struct MesaHeader {
  std::size_t file_size;
  std::size_t data_offset;
};

cl_mem import_descriptor(cl_context context, const cl_mem_properties* properties, cl_mem_flags flags,
                         std::size_t size, void* host, cl_int* status) {
  const bool is_emulated = emulates_external_memory() && properties != nullptr &&
                           properties[0] == CL_EXTERNAL_MEMORY_HANDLE_OPAQUE_FD_KHR;
  if (!is_emulated) {
    const cl_mem memory = real().clCreateBufferWithProperties(context, properties, flags, size, host, status);
    track(memory);
    return memory;
  }
  const auto file = static_cast<int>(properties[1]);
  MesaHeader header{};
  if (pread(file, &header, sizeof header, 0) != sizeof header ||
      header.data_offset + size > header.file_size) {
    return refuse(CL_INVALID_VALUE, status);
  }
  void* const mapping = mmap(nullptr, header.file_size, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
  if (mapping == MAP_FAILED) return refuse(CL_INVALID_VALUE, status);
  close(file);
  const cl_mem memory = real().clCreateBuffer(context, flags | CL_MEM_USE_HOST_PTR, size,
                                              static_cast<std::byte*>(mapping) + header.data_offset, status);
  if (memory == nullptr) return nullptr;
  real().clSetMemObjectDestructorCallback(
      memory, [](cl_mem, void* start) { munmap(start, static_cast<MesaHeader*>(start)->file_size); },
      mapping);
  track(memory)->is_acquired = false;
  ++counters().imports;
  return memory;
}

// The real driver's functions are used if it has them.
template <bool Acquires>
clEnqueueAcquireExternalMemObjectsKHR_fn real_hand_over = nullptr;

template <bool Acquires>
cl_int hand_over_external(cl_command_queue queue, cl_uint count, const cl_mem* objects, cl_uint wait_count,
                          const cl_event* waits, cl_event* event) {
  const std::scoped_lock lock(driver().mutex);
  if (const cl_int code = play_fault(Acquires ? "clEnqueueAcquireExternalMemObjectsKHR"
                                              : "clEnqueueReleaseExternalMemObjectsKHR"))
    return code;
  return submit(queue, {}, {wait_count, waits, event}, false, [&](cl_event* own) {
    ++(Acquires ? counters().acquires : counters().releases);
    if (!emulates_external_memory())
      return real_hand_over<Acquires>(queue, count, objects, wait_count, waits, own);
    for (const cl_mem memory : std::span(objects, count)) {
      Object* const object = find(memory);
      if (object == nullptr || !object->is_acquired.has_value()) return CL_INVALID_MEM_OBJECT;
      if (std::exchange(*object->is_acquired, Acquires) == Acquires)
        breach("external memory was acquired, or released, twice in a row");
    }
    return real().clEnqueueMarkerWithWaitList(queue, wait_count, waits, own);
  });
}

}  // namespace

void* external_memory_function(std::string_view name, void* real_function) {
  const bool acquires = name == "clEnqueueAcquireExternalMemObjectsKHR";
  if (!acquires && name != "clEnqueueReleaseExternalMemObjectsKHR") return real_function;
  if (real_function == nullptr && !emulates_external_memory()) return nullptr;
  (acquires ? real_hand_over<true> : real_hand_over<false>) =
      reinterpret_cast<clEnqueueAcquireExternalMemObjectsKHR_fn>(real_function);
  return reinterpret_cast<void*>(acquires ? hand_over_external<true> : hand_over_external<false>);
}

void install_external_memory(cl_icd_dispatch& table) {
  table.clCreateBufferWithProperties = import_descriptor;
}

}  // namespace tandem::test::layer
