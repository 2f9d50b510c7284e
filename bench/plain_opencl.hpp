#pragma once

#include <CL/opencl.hpp>

#include "benchmark.hpp"

namespace tandem::bench {

/// Builds a file of bench/kernels/ in a Device's context, for baselines that use nothing else of Tandem.
struct PlainOpenCl {
  PlainOpenCl(const Device& device, std::string_view file)
      : context(device.context(), true),
        program(context, std::string(find_embedded(kernel_files(), file).value())) {
    program.build("");
  }

  cl::Buffer buffer(Bytes bytes, cl_mem_flags flags = CL_MEM_READ_WRITE) const {
    return {context, flags, bytes};
  }

  cl::Context context;
  cl::Program program;
};

template <class... Args>
void set_arguments(cl::Kernel& kernel, const Args&... args) {
  cl_uint index = 0;
  (kernel.setArg(index++, args), ...);
}

}  // namespace tandem::bench
