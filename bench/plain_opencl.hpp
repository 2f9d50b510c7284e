#pragma once

#include <string_view>

#include <tandem/compute/detail/cl_handle.hpp>
#include <tandem/compute/device.hpp>

namespace tandem::bench {

/// Plain OpenCL objects in a Device's context, for baselines that use nothing else of Tandem.
class PlainOpenCl {
 public:
  /// Builds `file` of bench/kernels/.
  PlainOpenCl(const Device& device, std::string_view file);

  ClQueue queue() const;
  ClKernel kernel(const char* name) const;
  ClMemory buffer(Bytes bytes, cl_mem_flags flags = CL_MEM_READ_WRITE) const;

  template <class... Args>
  static void set_arguments(const ClKernel& kernel, const Args&... args) {
    cl_uint index = 0;
    // NOLINTNEXTLINE(bugprone-sizeof-expression): a cl_mem is a pointer, and is passed by its size.
    (check_cl(clSetKernelArg(kernel.get(), index++, sizeof(Args), &args), "clSetKernelArg"), ...);
  }

 private:
  cl_context context_;
  cl_device_id device_;
  ClProgram program_;
};

}  // namespace tandem::bench
