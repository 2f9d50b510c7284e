#include <tandem/interop/detail/gl/context.hpp>

#include <glad/gl.h>

#include <algorithm>

#include <tandem/core/detail/make_error.hpp>

#include "gl/window_system.hpp"

namespace tandem::gl {
namespace {

std::string text_of(const GLubyte* text) {
  return text != nullptr ? reinterpret_cast<const char*>(text) : "";
}

bool is_software(std::string_view renderer) {
  return std::ranges::any_of(std::array{"llvmpipe", "softpipe", "SWR", "Microsoft Basic Render Driver"},
                             [&](const char* name) { return renderer.find(name) != std::string_view::npos; });
}

std::string gl_error_name(GLenum error) {
  switch (error) {
    case GL_INVALID_ENUM: return "GL_INVALID_ENUM";
    case GL_INVALID_VALUE: return "GL_INVALID_VALUE";
    case GL_INVALID_OPERATION: return "GL_INVALID_OPERATION";
    case GL_INVALID_FRAMEBUFFER_OPERATION: return "GL_INVALID_FRAMEBUFFER_OPERATION";
    case GL_CONTEXT_LOST: return "GL_CONTEXT_LOST";
    default: return fmt::format("error {:#x}", error);
  }
}

}  // namespace

std::string_view to_string(WindowSystem system) {
  if (system == WindowSystem::wgl) return "WGL";
  return system == WindowSystem::glx ? "GLX" : "EGL";
}

void load() {
  if (!current_context()) {
    throw Error(ErrorCode::graphics, "",
                "no OpenGL context is current on this thread. Create one and make it current first.");
  }
  const int version = tandem_gladLoadGL(find_function);
  if (version < GLAD_MAKE_VERSION(4, 5)) {
    throw make_error(ErrorCode::graphics, "",
                     "the current context has OpenGL {}.{}, and Tandem needs 4.5. Ask for a 4.5 core "
                     "context, or update the graphics driver.",
                     GLAD_VERSION_MAJOR(version), GLAD_VERSION_MINOR(version));
  }
}

ContextInfo context_info() {
  ContextInfo info{.window_system = current_context().value_or(NativeContext{}).system,
                   .vendor = text_of(glGetString(GL_VENDOR)),
                   .renderer = text_of(glGetString(GL_RENDERER)),
                   .version = text_of(glGetString(GL_VERSION))};
  info.is_software = is_software(info.renderer);
  if (has_extension("GL_EXT_memory_object")) {
    DeviceUuid uuid{};
    glGetUnsignedBytei_vEXT(GL_DEVICE_UUID_EXT, 0, uuid.data());
    if (uuid != DeviceUuid{}) info.uuid = uuid;
  }
  return info;
}

bool has_extension(std::string_view name) {
  GLint count = 0;
  glGetIntegerv(GL_NUM_EXTENSIONS, &count);
  for (GLint index = 0; index < count; ++index) {
    if (text_of(glGetStringi(GL_EXTENSIONS, static_cast<GLuint>(index))) == name) return true;
  }
  return false;
}

std::optional<Bytes> free_memory() {
  // A software renderer has no card. Mesa 25's offers the queries all the same, and gives arbitrary answers.
  if (is_software(text_of(glGetString(GL_RENDERER)))) return std::nullopt;
  // GL_ATI_meminfo writes four integers, of which the first is the total.
  std::array<GLint, 4> kibibytes{};
  if (TANDEM_GLAD_GL_NVX_gpu_memory_info != 0) {
    glGetIntegerv(GL_GPU_MEMORY_INFO_CURRENT_AVAILABLE_VIDMEM_NVX, kibibytes.data());
  } else if (TANDEM_GLAD_GL_ATI_meminfo != 0) {
    glGetIntegerv(GL_VBO_FREE_MEMORY_ATI, kibibytes.data());
  }
  if (kibibytes[0] <= 0) return std::nullopt;
  return static_cast<Bytes>(kibibytes[0]) * kib;
}

void check_errors(std::string_view action) {
  const GLenum error = glGetError();
  if (error == GL_NO_ERROR) return;
  // A lost context may report an error for ever.
  for (int flag = 0; flag < 8 && glGetError() != GL_NO_ERROR; ++flag) {
  }
  if (error == GL_OUT_OF_MEMORY) {
    throw make_error(
        ErrorCode::out_of_memory, "",
        "cannot {}: OpenGL is out of memory. Lower the budget, or close other programs that use the card.",
        action);
  }
  throw make_error(ErrorCode::graphics, "", "cannot {}: OpenGL gave {}.", action, gl_error_name(error));
}

}  // namespace tandem::gl
