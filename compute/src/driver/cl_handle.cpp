#include <tandem/compute/detail/cl_handle.hpp>

#include <CL/cl_ext.h>
#include <CL/cl_gl.h>

#include <optional>

#include <tandem/core/detail/make_error.hpp>

#include "driver/query.hpp"

namespace tandem {

std::string cl_status_name(cl_int status) {
#define TANDEM_STATUS(name) \
  case name: return #name;
  switch (status) {
    TANDEM_STATUS(CL_DEVICE_NOT_FOUND)
    TANDEM_STATUS(CL_DEVICE_NOT_AVAILABLE)
    TANDEM_STATUS(CL_COMPILER_NOT_AVAILABLE)
    TANDEM_STATUS(CL_MEM_OBJECT_ALLOCATION_FAILURE)
    TANDEM_STATUS(CL_OUT_OF_RESOURCES)
    TANDEM_STATUS(CL_OUT_OF_HOST_MEMORY)
    TANDEM_STATUS(CL_PROFILING_INFO_NOT_AVAILABLE)
    TANDEM_STATUS(CL_MEM_COPY_OVERLAP)
    TANDEM_STATUS(CL_IMAGE_FORMAT_MISMATCH)
    TANDEM_STATUS(CL_IMAGE_FORMAT_NOT_SUPPORTED)
    TANDEM_STATUS(CL_BUILD_PROGRAM_FAILURE)
    TANDEM_STATUS(CL_MAP_FAILURE)
    TANDEM_STATUS(CL_MISALIGNED_SUB_BUFFER_OFFSET)
    TANDEM_STATUS(CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST)
    TANDEM_STATUS(CL_COMPILE_PROGRAM_FAILURE)
    TANDEM_STATUS(CL_LINKER_NOT_AVAILABLE)
    TANDEM_STATUS(CL_LINK_PROGRAM_FAILURE)
    TANDEM_STATUS(CL_DEVICE_PARTITION_FAILED)
    TANDEM_STATUS(CL_KERNEL_ARG_INFO_NOT_AVAILABLE)
    TANDEM_STATUS(CL_INVALID_VALUE)
    TANDEM_STATUS(CL_INVALID_DEVICE_TYPE)
    TANDEM_STATUS(CL_INVALID_PLATFORM)
    TANDEM_STATUS(CL_INVALID_DEVICE)
    TANDEM_STATUS(CL_INVALID_CONTEXT)
    TANDEM_STATUS(CL_INVALID_QUEUE_PROPERTIES)
    TANDEM_STATUS(CL_INVALID_COMMAND_QUEUE)
    TANDEM_STATUS(CL_INVALID_HOST_PTR)
    TANDEM_STATUS(CL_INVALID_MEM_OBJECT)
    TANDEM_STATUS(CL_INVALID_IMAGE_FORMAT_DESCRIPTOR)
    TANDEM_STATUS(CL_INVALID_IMAGE_SIZE)
    TANDEM_STATUS(CL_INVALID_SAMPLER)
    TANDEM_STATUS(CL_INVALID_BINARY)
    TANDEM_STATUS(CL_INVALID_BUILD_OPTIONS)
    TANDEM_STATUS(CL_INVALID_PROGRAM)
    TANDEM_STATUS(CL_INVALID_PROGRAM_EXECUTABLE)
    TANDEM_STATUS(CL_INVALID_KERNEL_NAME)
    TANDEM_STATUS(CL_INVALID_KERNEL_DEFINITION)
    TANDEM_STATUS(CL_INVALID_KERNEL)
    TANDEM_STATUS(CL_INVALID_ARG_INDEX)
    TANDEM_STATUS(CL_INVALID_ARG_VALUE)
    TANDEM_STATUS(CL_INVALID_ARG_SIZE)
    TANDEM_STATUS(CL_INVALID_KERNEL_ARGS)
    TANDEM_STATUS(CL_INVALID_WORK_DIMENSION)
    TANDEM_STATUS(CL_INVALID_WORK_GROUP_SIZE)
    TANDEM_STATUS(CL_INVALID_WORK_ITEM_SIZE)
    TANDEM_STATUS(CL_INVALID_GLOBAL_OFFSET)
    TANDEM_STATUS(CL_INVALID_EVENT_WAIT_LIST)
    TANDEM_STATUS(CL_INVALID_EVENT)
    TANDEM_STATUS(CL_INVALID_OPERATION)
    TANDEM_STATUS(CL_INVALID_GL_OBJECT)
    TANDEM_STATUS(CL_INVALID_BUFFER_SIZE)
    TANDEM_STATUS(CL_INVALID_MIP_LEVEL)
    TANDEM_STATUS(CL_INVALID_GLOBAL_WORK_SIZE)
    TANDEM_STATUS(CL_INVALID_PROPERTY)
    TANDEM_STATUS(CL_INVALID_IMAGE_DESCRIPTOR)
    TANDEM_STATUS(CL_INVALID_COMPILER_OPTIONS)
    TANDEM_STATUS(CL_INVALID_LINKER_OPTIONS)
    TANDEM_STATUS(CL_INVALID_DEVICE_PARTITION_COUNT)
    TANDEM_STATUS(CL_INVALID_PIPE_SIZE)
    TANDEM_STATUS(CL_INVALID_DEVICE_QUEUE)
    TANDEM_STATUS(CL_INVALID_SPEC_ID)
    TANDEM_STATUS(CL_MAX_SIZE_RESTRICTION_EXCEEDED)
    TANDEM_STATUS(CL_INVALID_GL_SHAREGROUP_REFERENCE_KHR)
    TANDEM_STATUS(CL_PLATFORM_NOT_FOUND_KHR)
    TANDEM_STATUS(CL_SUCCESS)
    default: return fmt::format("error {}", status);
  }
#undef TANDEM_STATUS
}

void check_cl(cl_int status, std::string_view call, std::string_view resource) {
  if (status == CL_SUCCESS) return;
  const std::string on = resource.empty() ? "" : fmt::format(" for '{}'", resource);
  throw make_error(ErrorCode::driver, resource, "{}{} returned {}", call, on, cl_status_name(status));
}

cl_int wait_for_status(cl_event event) {
  // A refused wait is repeated: the command may still be using the caller's memory, and even if it has ended,
  // only a wait makes its effects visible to GL.
  std::optional<std::chrono::steady_clock::time_point> deadline;
  for (int attempt = 1;; ++attempt) {
    const cl_int waited = clWaitForEvents(1, &event);
    cl_int status = CL_QUEUED;
    const cl_int asked =
        clGetEventInfo(event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof status, &status, nullptr);
    if (status < CL_COMPLETE || (status == CL_COMPLETE && waited == CL_SUCCESS)) return status;
    if (attempt < 3) continue;
    if (status == CL_COMPLETE) return status;
    // As long as the driver says that the command is running, that is a way to wait too.
    if (!deadline) deadline = std::chrono::steady_clock::now() + detail::answer_deadline;
    detail::allow_unseen_commands_to_end();
    if (asked != CL_SUCCESS || std::chrono::steady_clock::now() > *deadline) return waited;
  }
}

cl_image_format to_cl(TexelFormat format) {
  switch (format) {
    case TexelFormat::r8: return {CL_R, CL_UNORM_INT8};
    case TexelFormat::r16: return {CL_R, CL_UNORM_INT16};
    case TexelFormat::r32f: return {CL_R, CL_FLOAT};
    case TexelFormat::r32ui: return {CL_R, CL_UNSIGNED_INT32};
    case TexelFormat::rgba8: return {CL_RGBA, CL_UNORM_INT8};
    case TexelFormat::rgba16f: return {CL_RGBA, CL_HALF_FLOAT};
    case TexelFormat::rgba32f: return {CL_RGBA, CL_FLOAT};
  }
  return {};
}

}  // namespace tandem
