// cl_khr_gl_sharing, made of copies. While OpenCL holds an object GL sees poison in it, so a program that
// draws too early draws the wrong picture, and one that writes too early is caught at the release.

#include <GL/glcorearb.h>

#include <tuple>

#include "driver.hpp"
#include "process.hpp"

namespace tandem::test::layer {
namespace {

using Side = Import::Side;
using Contents = std::vector<std::byte>;
constexpr std::byte poison{0x3B};
constexpr std::array<std::size_t, 3> image_origin{};

struct TexelFormat {
  GLint sized;
  GLenum layout;
  GLenum type;
  cl_image_format image;
};

constexpr std::array<TexelFormat, 9> texel_formats{{
    {GL_RGBA8, GL_RGBA, GL_UNSIGNED_BYTE, {CL_RGBA, CL_UNORM_INT8}},
    {GL_RGBA16F, GL_RGBA, GL_HALF_FLOAT, {CL_RGBA, CL_HALF_FLOAT}},
    {GL_RGBA32F, GL_RGBA, GL_FLOAT, {CL_RGBA, CL_FLOAT}},
    {GL_R8, GL_RED, GL_UNSIGNED_BYTE, {CL_R, CL_UNORM_INT8}},
    {GL_R16, GL_RED, GL_UNSIGNED_SHORT, {CL_R, CL_UNORM_INT16}},
    {GL_R16UI, GL_RED_INTEGER, GL_UNSIGNED_SHORT, {CL_R, CL_UNSIGNED_INT16}},
    {GL_R16I, GL_RED_INTEGER, GL_SHORT, {CL_R, CL_SIGNED_INT16}},
    {GL_R32F, GL_RED, GL_FLOAT, {CL_R, CL_FLOAT}},
    {GL_R32UI, GL_RED_INTEGER, GL_UNSIGNED_INT, {CL_R, CL_UNSIGNED_INT32}},
}};

GLint gl_integer(GLenum name) {
  GLint value = 0;
  glGetIntegerv(name, &value);
  return value;
}

GLint level_value(GLuint texture, GLint level, GLenum name) {
  GLint value = 0;
  glGetTextureLevelParameteriv(texture, level, name, &value);
  return value;
}

std::array<std::size_t, 3> gl_extent(GLuint name, bool is_texture) {
  if (is_texture) {
    const auto side = [&](GLenum axis) { return static_cast<std::size_t>(level_value(name, 0, axis)); };
    return {side(GL_TEXTURE_WIDTH), side(GL_TEXTURE_HEIGHT), side(GL_TEXTURE_DEPTH)};
  }
  GLint64 size = 0;
  glGetNamedBufferParameteri64v(name, GL_BUFFER_SIZE, &size);
  return {static_cast<std::size_t>(size), 1, 1};
}

// A real driver's sharing does not depend on the program's pixel store settings.
void with_plain_pixels(const std::function<void()>& action) {
  constexpr std::array<GLenum, 6> settings{GL_PACK_ALIGNMENT,    GL_UNPACK_ALIGNMENT, GL_PACK_ROW_LENGTH,
                                           GL_UNPACK_ROW_LENGTH, GL_PACK_SKIP_ROWS,   GL_UNPACK_SKIP_ROWS};
  std::array<GLint, settings.size()> before{};
  std::ranges::transform(settings, before.begin(), gl_integer);
  const GLint pack = gl_integer(GL_PIXEL_PACK_BUFFER_BINDING);
  const GLint unpack = gl_integer(GL_PIXEL_UNPACK_BUFFER_BINDING);
  for (std::size_t i = 0; i < settings.size(); ++i) glPixelStorei(settings[i], i < 2 ? 1 : 0);
  glBindBuffer(GL_PIXEL_PACK_BUFFER, 0);
  glBindBuffer(GL_PIXEL_UNPACK_BUFFER, 0);
  action();
  for (std::size_t i = 0; i < settings.size(); ++i) glPixelStorei(settings[i], before[i]);
  glBindBuffer(GL_PIXEL_PACK_BUFFER, pack);
  glBindBuffer(GL_PIXEL_UNPACK_BUFFER, unpack);
}

Contents read_gl(const Import& import) {
  Contents bytes(import.size);
  if (import.is_texture) {
    with_plain_pixels(
        [&] { glGetTextureImage(import.name, 0, import.layout, import.type, import.size, bytes.data()); });
  } else {
    glGetNamedBufferSubData(import.name, 0, import.size, bytes.data());
  }
  return bytes;
}

void write_gl(const Import& import, const Contents& bytes) {
  const auto [width, height, depth] = import.extent;
  if (!import.is_texture) {
    // The copy goes through a second buffer, since the program's own may not allow glBufferSubData.
    GLuint source = 0;
    glCreateBuffers(1, &source);
    glNamedBufferStorage(source, import.size, bytes.data(), 0);
    glCopyNamedBufferSubData(source, import.name, 0, 0, import.size);
    glDeleteBuffers(1, &source);
    return;
  }
  GLint target = 0;
  glGetTextureParameteriv(import.name, GL_TEXTURE_TARGET, &target);
  with_plain_pixels([&, w = width, h = height, d = depth] {
    if (target == GL_TEXTURE_2D)
      return glTextureSubImage2D(import.name, 0, 0, 0, w, h, import.layout, import.type, bytes.data());
    glTextureSubImage3D(import.name, 0, 0, 0, 0, w, h, d, import.layout, import.type, bytes.data());
  });
}

void write_cl(cl_command_queue queue, cl_mem memory, const Import& import, const Contents& bytes) {
  if (import.is_texture) {
    real().clEnqueueWriteImage(queue, memory, CL_TRUE, image_origin.data(), import.extent.data(), 0, 0,
                               bytes.data(), 0, nullptr, nullptr);
  } else {
    real().clEnqueueWriteBuffer(queue, memory, CL_TRUE, 0, import.size, bytes.data(), 0, nullptr, nullptr);
  }
}

void read_cl(cl_command_queue queue, cl_mem memory, const Import& import, Contents& bytes) {
  if (import.is_texture) {
    real().clEnqueueReadImage(queue, memory, CL_TRUE, image_origin.data(), import.extent.data(), 0, 0,
                              bytes.data(), 0, nullptr, nullptr);
  } else {
    real().clEnqueueReadBuffer(queue, memory, CL_TRUE, 0, import.size, bytes.data(), 0, nullptr, nullptr);
  }
}

cl_int look_for_gl(bool is_egl) {
  const bool is_found = finds_gl_symbols(is_egl, behaviour().sharing.looks_for_mesa_glx);
  return is_found ? CL_SUCCESS
                  : suffer(behaviour().sharing.without_global_gl, CL_INVALID_GL_SHAREGROUP_REFERENCE_KHR);
}

std::map<cl_context_properties, cl_context_properties> by_name(const cl_context_properties* properties) {
  std::map<cl_context_properties, cl_context_properties> given;
  for (const auto* entry = properties; entry != nullptr && *entry != 0; entry += 2)
    given[entry[0]] = entry[1];
  return given;
}

cl_int context_info(const cl_context_properties* properties, cl_gl_context_info /*name*/, std::size_t room,
                    void* value, std::size_t* size) {
  const std::scoped_lock lock(driver().mutex);
  if (const cl_int code = play_fault("clGetGLContextInfoKHR")) return code;
  const auto given = by_name(properties);
  if (const cl_int code = look_for_gl(given.contains(CL_EGL_DISPLAY_KHR))) return code;
  if (behaviour().sharing.other_card) return answer({}, room, value, size);
  if (!given.contains(CL_CONTEXT_PLATFORM)) return CL_INVALID_PLATFORM;
  cl_device_id device = nullptr;
  real().clGetDeviceIDs(reinterpret_cast<cl_platform_id>(given.at(CL_CONTEXT_PLATFORM)), CL_DEVICE_TYPE_ALL,
                        1, &device, nullptr);
  return answer_with(device, room, value, size);
}

template <class... Rest>
cl_context create_context(const cl_context_properties* properties, Rest... rest) {
  auto given = by_name(properties);
  const SharingBehaviour& sharing = behaviour().sharing;
  const bool shares = sharing.emulated && given.contains(CL_GL_CONTEXT_KHR);
  const std::array<cl_context_properties, 3> plain{CL_CONTEXT_PLATFORM, given[CL_CONTEXT_PLATFORM], 0};
  if (shares) {
    cl_int* const status = std::get<sizeof...(Rest) - 1>(std::tie(rest...));
    const bool is_egl = given.contains(CL_EGL_DISPLAY_KHR);
    if (plain[1] == 0 ||
        given.count(CL_EGL_DISPLAY_KHR) + given.count(CL_GLX_DISPLAY_KHR) + given.count(CL_WGL_HDC_KHR) !=
            1) {
      breach("a sharing context needs CL_CONTEXT_PLATFORM and exactly one window system");
    }
    if (given.contains(CL_WGL_HDC_KHR) && !is_current_in_wgl(given[CL_GL_CONTEXT_KHR], given[CL_WGL_HDC_KHR]))
      breach("a sharing context under WGL needs the current GL context and its device context");
    if (const cl_int code = play_fault("shared context")) return refuse(code, status);
    if (const cl_int code = look_for_gl(is_egl)) return refuse(code, status);
    if (sharing.other_card) return refuse(CL_INVALID_GL_SHAREGROUP_REFERENCE_KHR, status);
    if (is_egl ? sharing.refuses_egl : sharing.refuses_glx) return refuse(CL_INVALID_OPERATION, status);
  }
  const cl_context context = real().clCreateContext(shares ? plain.data() : properties, rest...);
  if (context != nullptr) track(context)->gl_context = shares ? given[CL_GL_CONTEXT_KHR] : 0;
  return context;
}

cl_mem register_import(cl_mem memory, Import import) {
  if (memory == nullptr) return nullptr;
  real().clGetMemObjectInfo(memory, CL_MEM_SIZE, sizeof(import.size), &import.size, nullptr);
  if (!import.is_texture) import.size = std::min<Bytes>(import.size, import.extent[0]);
  track(memory)->import = std::make_unique<Import>(std::move(import));
  ++counters().imports;
  return memory;
}

cl_mem tracked(cl_mem memory) {
  track(memory);
  return memory;
}

cl_mem import_buffer(cl_context context, cl_mem_flags flags, GLuint name, cl_int* status) {
  if (!behaviour().sharing.emulated)
    return tracked(real().clCreateFromGLBuffer(context, flags, name, status));
  if (find(context)->gl_context == 0) return refuse(CL_INVALID_CONTEXT, status);
  if (glIsBuffer(name) == GL_FALSE) return refuse(CL_INVALID_GL_OBJECT, status);
  const Import import{.name = name, .extent = gl_extent(name, false)};
  const SharingBehaviour& sharing = behaviour().sharing;
  if (sharing.binds_imported_buffers) glBindBuffer(GL_ARRAY_BUFFER, name);
  const Bytes step = sharing.buffer_size_step;
  Bytes size = (import.extent[0] + step - 1) / step * step;
  if (sharing.buffer_size_wraps_at != 0) size %= sharing.buffer_size_wraps_at;
  return register_import(real().clCreateBuffer(context, flags, size, nullptr, status), import);
}

cl_mem import_texture(cl_context context, cl_mem_flags flags, GLenum target, GLint level, GLuint name,
                      cl_int* status) {
  const SharingBehaviour& sharing = behaviour().sharing;
  if (!sharing.emulated)
    return tracked(real().clCreateFromGLTexture(context, flags, target, level, name, status));
  if (find(context)->gl_context == 0) return refuse(CL_INVALID_CONTEXT, status);
  if (glIsTexture(name) == GL_FALSE) return refuse(CL_INVALID_GL_OBJECT, status);
  const GLint sized = level_value(name, 0, GL_TEXTURE_INTERNAL_FORMAT);
  if (sharing.odd_format != 0 ? sized == static_cast<GLint>(sharing.odd_format) : sized != GL_RGBA8) {
    if (const cl_int code = suffer(sharing.odd_format_mishap, CL_INVALID_IMAGE_FORMAT_DESCRIPTOR))
      return refuse(code, status);
  }
  const auto known = std::ranges::find(texel_formats, sized, &TexelFormat::sized);
  if (known == texel_formats.end()) return refuse(CL_INVALID_GL_OBJECT, status);
  TexelFormat format = *known;
  if (sized == GL_RGBA8 && sharing.rgba8_is_bgra)
    format = {sized, GL_BGRA, GL_UNSIGNED_BYTE, {CL_BGRA, CL_UNORM_INT8}};

  const bool is_3d = target == GL_TEXTURE_3D;
  if (is_3d && sharing.refuses_3d_textures) return refuse(CL_INVALID_GL_OBJECT, status);
  const GLuint measured = sharing.takes_size_of_bound_texture
                              ? gl_integer(is_3d ? GL_TEXTURE_BINDING_3D : GL_TEXTURE_BINDING_2D)
                              : name;
  if (measured == 0) return refuse(CL_INVALID_GL_OBJECT, status);
  const Import import{
      .name = name,
      .is_texture = true,
      .extent = gl_extent(measured, true),
      .layout = format.layout,
      .type = format.type,
      .reads_as_zeros = sharing.mipmaps_read_as_zeros && level_value(name, 1, GL_TEXTURE_WIDTH) != 0};
  const cl_image_desc shape{is_3d ? cl_mem_object_type{CL_MEM_OBJECT_IMAGE3D} : CL_MEM_OBJECT_IMAGE2D,
                            import.extent[0], import.extent[1], import.extent[2]};
  return register_import(real().clCreateImage(context, flags, &format.image, &shape, nullptr, status),
                         import);
}

void acquire_one(cl_command_queue queue, cl_mem memory, Import& import, bool is_stale) {
  if (import.side != Side::gl)
    breach("an object was acquired twice, or before its release had been waited for");
  if (gl_extent(import.name, import.is_texture) != import.extent) {
    return breach("the storage of an imported object was specified again");
  }
  import.side = Side::cl;
  import.gl_contents = read_gl(import);
  const bool misses_clear = behaviour().sharing.misses_clears && import.is_texture &&
                            import.hand_overs != 0 && import.gl_contents == Contents(import.size);
  if (import.hand_overs++ < behaviour().sharing.copies_to_cl && !is_stale && !misses_clear) {
    write_cl(queue, memory, import, import.reads_as_zeros ? Contents(import.size) : import.gl_contents);
  }
  write_gl(import, Contents(import.size, poison));
}

void release_one(cl_command_queue queue, cl_mem memory, Import& import) {
  if (import.side != Side::cl) return breach("an object was released to GL without having been acquired");
  if (read_gl(import) != Contents(import.size, poison))
    breach("GL wrote to an object that OpenCL had acquired");
  if (import.hand_overs <= behaviour().sharing.copies_to_gl)
    read_cl(queue, memory, import, import.gl_contents);
  import.side = Side::leaving_cl;
}

template <bool Acquires>
cl_int hand_over(cl_command_queue queue, cl_uint count, const cl_mem* objects, cl_uint wait_count,
                 const cl_event* waits, cl_event* event) {
  return submit(queue, {}, {wait_count, waits, event}, false, [&](cl_event* own) {
    ++(Acquires ? counters().acquires : counters().releases);
    if (!behaviour().sharing.emulated) {
      const auto entry = Acquires ? real().clEnqueueAcquireGLObjects : real().clEnqueueReleaseGLObjects;
      return entry(queue, count, objects, wait_count, waits, own);
    }
    const bool is_stale =
        Acquires && behaviour().sharing.needs_gl_finish &&
        std::exchange(driver().gl_finishes_seen, counters().gl_finishes) == counters().gl_finishes;
    for (const cl_mem memory : std::span(objects, count)) {
      const Object* const object = find(memory);
      if (object == nullptr || !object->import) return CL_INVALID_GL_OBJECT;
      Acquires ? acquire_one(queue, memory, *object->import, is_stale)
               : release_one(queue, memory, *object->import);
    }
    return real().clEnqueueMarkerWithWaitList(queue, wait_count, waits, own);
  });
}

}  // namespace

bool has_gl_context() { return glGetString(GL_VERSION) != nullptr; }

void check_last_release(const Object& object) {
  if ((object.gl_context != 0 || object.import) && !has_gl_context()) {
    if (behaviour().sharing.crashes_without_gl) suffer(Mishap::crash, 0);
    return breach("a sharing context or an import outlived the GL context");
  }
  // A program whose releases are all refused has no choice but to free an object that is still acquired.
  const bool cannot_release = behaviour().fault.times > 1 || counters().lost;
  const bool is_acquired =
      object.import ? object.import->side != Side::gl : object.is_acquired.value_or(false);
  if (is_acquired && !cannot_release) breach("an import was dropped while it was acquired");
  if (!object.import) return;
  const Import& import = *object.import;
  if ((import.is_texture ? glIsTexture(import.name) : glIsBuffer(import.name)) == GL_FALSE) {
    breach("a GL object was deleted while it was imported");
  }
  if (is_acquired) write_gl(import, import.gl_contents);
}

void finish_releases() {
  if (counters().imports == 0) return;
  for (auto& [handle, object] : driver().objects) {
    if (!object.import || object.import->side != Side::leaving_cl) continue;
    write_gl(*object.import, object.import->gl_contents);
    object.import->side = Side::gl;
  }
}

void* sharing_function(std::string_view name) {
  return behaviour().sharing.emulated && name == "clGetGLContextInfoKHR"
             ? reinterpret_cast<void*>(context_info)
             : nullptr;
}

void install_sharing(cl_icd_dispatch& table) {
  table.clGetContextInfo = [](cl_context context, cl_context_info name, std::size_t room, void* value,
                              std::size_t* size) {
    const std::scoped_lock lock(driver().mutex);
    const Object* const object = find(context);
    if (name != CL_CONTEXT_PROPERTIES || object == nullptr || object->gl_context == 0) {
      return real().clGetContextInfo(context, name, room, value, size);
    }
    return answer_with(std::array<cl_context_properties, 3>{CL_GL_CONTEXT_KHR, object->gl_context, 0}, room,
                       value, size);
  };
  table.clCreateContext = create_context;
  table.clCreateFromGLBuffer = import_buffer;
  table.clCreateFromGLTexture = import_texture;
  table.clEnqueueAcquireGLObjects = hand_over<true>;
  table.clEnqueueReleaseGLObjects = hand_over<false>;
}

}  // namespace tandem::test::layer
