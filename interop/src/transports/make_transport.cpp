#include <glad/gl.h>

#include "transports/transport.hpp"

namespace tandem::detail {

void Transport::wait_for_gl() { glFinish(); }

bool Transport::try_to_release(std::span<const cl_mem> objects) noexcept {
  try {
    release(objects);
    return true;
  } catch (const std::exception&) {
    return false;
  }
}

std::optional<std::string> why_unavailable(TransportKind kind, const DeviceInfo& device,
                                           const gl::ContextInfo& gl, const WorkaroundSet& workarounds) {
  if (kind == TransportKind::external_memory) return why_no_external_memory(device, gl);
  if (kind == TransportKind::gl_sharing && !workarounds.has(WorkaroundId::ignore_extension_list) &&
      !device.has_extension("cl_khr_gl_sharing")) {
    return "the OpenCL driver does not list cl_khr_gl_sharing";
  }
  return std::nullopt;
}

ClContext create_context(TransportKind kind, const DeviceInfo& device) {
  const std::vector<cl_context_properties> properties =
      kind == TransportKind::gl_sharing
          ? sharing_properties(device.platform_id)
          : std::vector<cl_context_properties>{
                CL_CONTEXT_PLATFORM, reinterpret_cast<cl_context_properties>(device.platform_id), 0};
  cl_int status = CL_SUCCESS;
  ClContext context(clCreateContext(properties.data(), 1, &device.id, nullptr, nullptr, &status));
  check_stage("context creation", status);
  return context;
}

TransportMaker start_transport(TransportKind kind, const DeviceInfo& device,
                               const WorkaroundSet& workarounds) {
  switch (kind) {
    case TransportKind::gl_sharing:
      return [workarounds](const ClSide& cl) { return make_gl_sharing(cl, workarounds); };
    case TransportKind::external_memory: return start_external_memory(device, workarounds);
    case TransportKind::host_copy: break;
  }
  return [](const ClSide& cl) { return make_host_copy(cl, {}); };
}

}  // namespace tandem::detail
