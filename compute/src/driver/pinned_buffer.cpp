#include <tandem/compute/detail/pinned_buffer.hpp>

namespace tandem::detail {

// NVIDIA backs a CL_MEM_ALLOC_HOST_PTR buffer with as much device memory, so evicting into one would free
// nothing. Its cl_nv_create_buffer, which the Khronos headers lack, gives the host's part alone.
ClMemory create_pinned_buffer(const DeviceInfo& device, cl_context context, Bytes size) {
  using CreateBufferNv =
      cl_mem(CL_API_CALL*)(cl_context, cl_mem_flags, cl_bitfield, std::size_t, void*, cl_int*);
  constexpr cl_bitfield location_host_nv = 1;
  const auto create_nv = reinterpret_cast<CreateBufferNv>(
      clGetExtensionFunctionAddressForPlatform(device.platform_id, "clCreateBufferNV"));
  cl_int status = CL_SUCCESS;
  return ClMemory(
      create_nv != nullptr
          ? create_nv(context, CL_MEM_READ_WRITE, location_host_nv, size, nullptr, &status)
          : clCreateBuffer(context, CL_MEM_READ_WRITE | CL_MEM_ALLOC_HOST_PTR, size, nullptr, &status));
}

}  // namespace tandem::detail
