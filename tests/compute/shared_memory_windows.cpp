// Boost.Compute refers to this call of OpenCL 2.0, which Wine's loader lacks. No test makes it.

#include <CL/cl.h>

cl_int clSetKernelArgSVMPointer(cl_kernel /*kernel*/, cl_uint /*index*/, const void* /*value*/) {
  return CL_INVALID_OPERATION;
}
