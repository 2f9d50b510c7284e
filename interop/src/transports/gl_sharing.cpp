
#include <CL/cl_gl.h>
#include <glad/gl.h>

#include "gl/window_system.hpp"
#include "transports/acquiring_transport.hpp"
#include "transports/transport.hpp"

namespace tandem::detail {
namespace {

class GlSharing final : public AcquiringTransport {
 public:
  GlSharing(const ClSide& cl, const WorkaroundSet& workarounds)
      : AcquiringTransport(cl, workarounds, clEnqueueAcquireGLObjects, clEnqueueReleaseGLObjects),
        flush_suffices_(!uses(WorkaroundId::finish_before_acquire) &&
                        cl.device.has_extension("cl_khr_gl_event")) {}

  Bytes link_bytes(const GlObject& /*object*/) const override { return 0; }

  std::unique_ptr<Link> link(const GlObject& object) override {
    // GL must have finished allocating the storage before OpenCL imports it.
    glFinish();
    return std::make_unique<Link>(object.layout ? import_texture(object) : import_buffer(object));
  }

  void wait_for_gl() override { flush_suffices_ ? glFlush() : glFinish(); }

 private:
  ClMemory import_buffer(const GlObject& object) const {
    // ROCm binds the buffer in the program's own context, and leaves it so.
    GLint bound = 0;
    glGetIntegerv(GL_ARRAY_BUFFER_BINDING, &bound);
    cl_int status = CL_SUCCESS;
    ClMemory memory(clCreateFromGLBuffer(cl().context, CL_MEM_READ_WRITE, object.name, &status));
    glBindBuffer(GL_ARRAY_BUFFER, static_cast<GLuint>(bound));
    check_stage("import", status);

    // Some drivers keep only 32 bits of the size, and others round it up.
    std::size_t bytes = 0;
    check_stage("import", clGetMemObjectInfo(memory.get(), CL_MEM_SIZE, sizeof bytes, &bytes, nullptr));
    if (bytes < object.bytes) throw TransportFailure("import", "gave a buffer that is too small");
    return memory;
  }

  ClMemory import_texture(const GlObject& object) const {
    const GLenum target = object.is_3d() ? GL_TEXTURE_3D : GL_TEXTURE_2D;
    GLint bound = 0;
    glGetIntegerv(object.is_3d() ? GL_TEXTURE_BINDING_3D : GL_TEXTURE_BINDING_2D, &bound);
    if (uses(WorkaroundId::bind_before_import)) glBindTexture(target, object.name);
    cl_int status = CL_SUCCESS;
    ClMemory image(clCreateFromGLTexture(cl().context, CL_MEM_READ_WRITE, target, 0, object.name, &status));
    glBindTexture(target, static_cast<GLuint>(bound));
    check_stage("import", status);

    const auto side = [&](cl_image_info key) {
      std::size_t texels = 0;
      check_stage("import", clGetImageInfo(image.get(), key, sizeof texels, &texels, nullptr));
      return texels;
    };
    const Extent extent{side(CL_IMAGE_WIDTH), side(CL_IMAGE_HEIGHT),
                        object.is_3d() ? side(CL_IMAGE_DEPTH) : 1};
    if (extent != object.layout->extent) throw TransportFailure("import", "gave an image of the wrong size");
    return image;
  }

  bool flush_suffices_;
};

cl_context_properties display_property(gl::WindowSystem system) {
  if (system == gl::WindowSystem::wgl) return CL_WGL_HDC_KHR;
  return system == gl::WindowSystem::egl ? CL_EGL_DISPLAY_KHR : CL_GLX_DISPLAY_KHR;
}

}  // namespace

void prepare_gl_sharing(const WorkaroundSet& workarounds) {
  if (workarounds.has(WorkaroundId::global_gl_symbols)) gl::make_symbols_global();
}

std::vector<cl_context_properties> sharing_properties(cl_platform_id platform) {
  const gl::NativeContext gl = gl::current_context().value_or(gl::NativeContext{});
  const auto property = [](void* handle) { return reinterpret_cast<cl_context_properties>(handle); };
  return {CL_CONTEXT_PLATFORM,
          property(platform),
          CL_GL_CONTEXT_KHR,
          property(gl.context),
          display_property(gl.system),
          property(gl.display),
          0};
}

bool shares_with_current_gl(cl_context context) {
  // PoCL crashes when asked for the properties of a context that has none, but tells their size.
  std::size_t size = 0;
  check_cl(clGetContextInfo(context, CL_CONTEXT_PROPERTIES, 0, nullptr, &size), "clGetContextInfo",
           "the adopted context");
  std::vector<cl_context_properties> properties(size / sizeof(cl_context_properties));
  if (properties.size() < 3) return false;
  check_cl(clGetContextInfo(context, CL_CONTEXT_PROPERTIES, size, properties.data(), nullptr),
           "clGetContextInfo", "the adopted context");
  const void* const current = gl::current_context().value_or(gl::NativeContext{}).context;
  for (std::size_t i = 0; i + 1 < properties.size(); i += 2) {
    if (properties[i] == CL_GL_CONTEXT_KHR) return reinterpret_cast<void*>(properties[i + 1]) == current;
  }
  return false;
}

cl_device_id device_running_gl(cl_platform_id platform) {
  const auto query = reinterpret_cast<decltype(&clGetGLContextInfoKHR)>(
      clGetExtensionFunctionAddressForPlatform(platform, "clGetGLContextInfoKHR"));
  cl_device_id device = nullptr;
  std::size_t size = 0;
  // If no device runs GL, the query succeeds with a size of 0.
  const bool answered = query != nullptr &&
                        query(sharing_properties(platform).data(), CL_CURRENT_DEVICE_FOR_GL_CONTEXT_KHR,
                              sizeof(cl_device_id), &device, &size) == CL_SUCCESS &&
                        size != 0;
  return answered ? device : nullptr;
}

std::unique_ptr<Transport> make_gl_sharing(const ClSide& cl, const WorkaroundSet& workarounds) {
  return std::make_unique<GlSharing>(cl, workarounds);
}

}  // namespace tandem::detail
