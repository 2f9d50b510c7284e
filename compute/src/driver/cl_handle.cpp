#include <tandem/compute/detail/cl_handle.hpp>

#include <CL/cl_ext.h>
#include <CL/cl_gl.h>

#include <map>
#include <optional>

#include <tandem/core/detail/make_error.hpp>

#include "driver/query.hpp"

namespace tandem {

std::string cl_status_name(cl_int status) {
  // <CL/cl.h> uses -1 to -3 again for the states of a build. The map keeps the first name of each code.
  static const std::map<cl_int, std::string_view> names = {
      {CL_SUCCESS, "CL_SUCCESS"},
      {CL_INVALID_GL_SHAREGROUP_REFERENCE_KHR, "CL_INVALID_GL_SHAREGROUP_REFERENCE_KHR"},
      {CL_PLATFORM_NOT_FOUND_KHR, "CL_PLATFORM_NOT_FOUND_KHR"},
#include <cl_statuses.inc>
  };
  const auto found = names.find(status);
  return found != names.end() ? std::string(found->second) : fmt::format("error {}", status);
}

void check_cl(cl_int status, std::string_view call, std::string_view resource) {
  if (status == CL_SUCCESS) return;
  const std::string on = resource.empty() ? "" : fmt::format(" for '{}'", resource);
  throw make_error(ErrorCode::driver, resource, "{}{} returned {}", call, on, cl_status_name(status));
}

bool may_mean_full(cl_int status) {
  return status == CL_MEM_OBJECT_ALLOCATION_FAILURE || status == CL_OUT_OF_RESOURCES ||
         status == CL_OUT_OF_HOST_MEMORY;
}

cl_int wait_for_status(cl_event event) {
  // A wait that the driver refuses is repeated. The command may still be using the caller's memory, and even
  // if it has ended, only a successful wait makes its effects visible to GL.
  std::optional<std::chrono::steady_clock::time_point> deadline;
  for (int attempt = 1;; ++attempt) {
    const cl_int waited = clWaitForEvents(1, &event);
    cl_int status = CL_QUEUED;
    const cl_int asked =
        clGetEventInfo(event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof status, &status, nullptr);
    if (status < CL_COMPLETE || (status == CL_COMPLETE && waited == CL_SUCCESS)) return status;
    if (attempt < 3) continue;
    if (status == CL_COMPLETE) return status;
    // Waiting does not work, so poll for as long as the driver says that the command is running.
    if (!deadline) deadline = std::chrono::steady_clock::now() + detail::answer_deadline;
    detail::sleep_for_unconfirmed_commands();
    if (asked != CL_SUCCESS || std::chrono::steady_clock::now() > *deadline) return waited;
  }
}

cl_image_format to_cl(TexelFormat format) {
  switch (format) {
    case TexelFormat::r8: return {CL_R, CL_UNORM_INT8};
    case TexelFormat::r16: return {CL_R, CL_UNORM_INT16};
    case TexelFormat::r16ui: return {CL_R, CL_UNSIGNED_INT16};
    case TexelFormat::r16i: return {CL_R, CL_SIGNED_INT16};
    case TexelFormat::r32f: return {CL_R, CL_FLOAT};
    case TexelFormat::r32ui: return {CL_R, CL_UNSIGNED_INT32};
    case TexelFormat::rgba8: return {CL_RGBA, CL_UNORM_INT8};
    case TexelFormat::rgba16f: return {CL_RGBA, CL_HALF_FLOAT};
    case TexelFormat::rgba32f: return {CL_RGBA, CL_FLOAT};
  }
  return {};
}

}  // namespace tandem
