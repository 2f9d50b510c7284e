#include "plain_opencl.hpp"

#include "benchmark.hpp"

namespace tandem::bench {

PlainOpenCl::PlainOpenCl(const Device& device, std::string_view file)
    : context_(device.context()), device_(device.info().id) {
  const std::string source(find_embedded(kernel_files(), file).value());
  const char* text = source.c_str();
  cl_int status = CL_SUCCESS;
  program_.reset(clCreateProgramWithSource(context_, 1, &text, nullptr, &status));
  check_cl(status, "clCreateProgramWithSource", file);
  check_cl(clBuildProgram(program_.get(), 1, &device_, "", nullptr, nullptr), "clBuildProgram", file);
}

ClQueue PlainOpenCl::queue() const {
  cl_int status = CL_SUCCESS;
  ClQueue created(clCreateCommandQueue(context_, device_, 0, &status));
  check_cl(status, "clCreateCommandQueue");
  return created;
}

ClKernel PlainOpenCl::kernel(const char* name) const {
  cl_int status = CL_SUCCESS;
  ClKernel created(clCreateKernel(program_.get(), name, &status));
  check_cl(status, "clCreateKernel", name);
  return created;
}

ClMemory PlainOpenCl::buffer(Bytes bytes, cl_mem_flags flags) const {
  cl_int status = CL_SUCCESS;
  ClMemory created(clCreateBuffer(context_, flags, bytes, nullptr, &status));
  check_cl(status, "clCreateBuffer");
  return created;
}

}  // namespace tandem::bench
