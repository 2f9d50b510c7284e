#include "transports/gl_object.hpp"

#include <glad/gl.h>

#include <algorithm>
#include <array>

#include <tandem/core/detail/make_error.hpp>

namespace tandem::detail {
namespace {

struct GlFormat {
  TexelFormat format;
  GLenum sized;
  GLenum channels;
  GLenum type;
};

constexpr std::array<GlFormat, 9> gl_formats{{
    {TexelFormat::r8, GL_R8, GL_RED, GL_UNSIGNED_BYTE},
    {TexelFormat::r16, GL_R16, GL_RED, GL_UNSIGNED_SHORT},
    {TexelFormat::r16ui, GL_R16UI, GL_RED_INTEGER, GL_UNSIGNED_SHORT},
    {TexelFormat::r16i, GL_R16I, GL_RED_INTEGER, GL_SHORT},
    {TexelFormat::r32f, GL_R32F, GL_RED, GL_FLOAT},
    {TexelFormat::r32ui, GL_R32UI, GL_RED_INTEGER, GL_UNSIGNED_INT},
    {TexelFormat::rgba8, GL_RGBA8, GL_RGBA, GL_UNSIGNED_BYTE},
    {TexelFormat::rgba16f, GL_RGBA16F, GL_RGBA, GL_HALF_FLOAT},
    {TexelFormat::rgba32f, GL_RGBA32F, GL_RGBA, GL_FLOAT},
}};

const GlFormat& gl_format(TexelFormat format) {
  return *std::ranges::find(gl_formats, format, &GlFormat::format);
}

GLint gl_integer(GLenum name) {
  GLint value = 0;
  glGetIntegerv(name, &value);
  return value;
}

GLint texture_value(gl::Name texture, GLenum name) {
  GLint value = 0;
  glGetTextureParameteriv(texture, name, &value);
  return value;
}

std::size_t level_value(gl::Name texture, GLenum name, GLint level = 0) {
  GLint value = 0;
  glGetTextureLevelParameteriv(texture, level, name, &value);
  return static_cast<std::size_t>(value);
}

Extent texture_extent(gl::Name texture) {
  return {level_value(texture, GL_TEXTURE_WIDTH), level_value(texture, GL_TEXTURE_HEIGHT),
          level_value(texture, GL_TEXTURE_DEPTH)};
}

Bytes buffer_size(gl::Name buffer) {
  GLint64 size = 0;
  if (glIsBuffer(buffer) == GL_TRUE) glGetNamedBufferParameteri64v(buffer, GL_BUFFER_SIZE, &size);
  return static_cast<Bytes>(size);
}

// Callers check an object's size to learn whether GL allocated it. glGetError would also consume errors that
// the user has yet to read.
[[noreturn]] void throw_refused(const GlObject& object) {
  throw make_error(ErrorCode::out_of_memory, object.label,
                   "OpenGL refused {} for '{}'. Make it smaller, or close other programs that use the card.",
                   format_bytes(object.bytes), object.label);
}

void allocate_texture(GlObject& object) {
  const Extent& extent = object.layout->extent;
  const auto limit =
      static_cast<std::size_t>(gl_integer(object.is_3d() ? GL_MAX_3D_TEXTURE_SIZE : GL_MAX_TEXTURE_SIZE));
  if (std::max({extent.width, extent.height, extent.depth}) > limit) {
    throw make_error(
        ErrorCode::too_large, object.label,
        "the texture '{}' is {}x{}x{}, and OpenGL allows {} texels a side. Split it, or use a buffer.",
        object.label, extent.width, extent.height, extent.depth, limit);
  }
  const GlFormat& format = gl_format(object.layout->format);
  const auto width = static_cast<GLsizei>(extent.width);
  const auto height = static_cast<GLsizei>(extent.height);
  object.texture = gl::create_texture(object.is_3d() ? GL_TEXTURE_3D : GL_TEXTURE_2D);
  object.name = object.texture.get();
  object.texture.set_label(object.label);
  if (object.is_3d()) {
    glTextureStorage3D(object.name, 1, format.sized, width, height, static_cast<GLsizei>(extent.depth));
  } else {
    glTextureStorage2D(object.name, 1, format.sized, width, height);
  }
  if (texture_extent(object.name) != extent) throw_refused(object);

  // Only a complete texture can be imported, and one of integers is complete only if it does not filter.
  const GLint filter = holds_integers(format.format) ? GL_NEAREST : GL_LINEAR;
  glTextureParameteri(object.name, GL_TEXTURE_MIN_FILTER, filter);
  glTextureParameteri(object.name, GL_TEXTURE_MAG_FILTER, filter);
  for (const GLenum axis : {GL_TEXTURE_WRAP_S, GL_TEXTURE_WRAP_T, GL_TEXTURE_WRAP_R}) {
    glTextureParameteri(object.name, axis, GL_CLAMP_TO_EDGE);
  }
  clear_texture(object);
}

struct PixelDirection {
  GLenum target;
  GLenum binding;
  /// The pixel store settings. For tight packing the first, the alignment, is 1 and the rest are 0.
  std::array<GLenum, 7> settings;
};

constexpr PixelDirection packing{
    GL_PIXEL_PACK_BUFFER,
    GL_PIXEL_PACK_BUFFER_BINDING,
    {GL_PACK_ALIGNMENT, GL_PACK_ROW_LENGTH, GL_PACK_IMAGE_HEIGHT, GL_PACK_SKIP_PIXELS, GL_PACK_SKIP_ROWS,
     GL_PACK_SKIP_IMAGES, GL_PACK_SWAP_BYTES}};
constexpr PixelDirection unpacking{
    GL_PIXEL_UNPACK_BUFFER,
    GL_PIXEL_UNPACK_BUFFER_BINDING,
    {GL_UNPACK_ALIGNMENT, GL_UNPACK_ROW_LENGTH, GL_UNPACK_IMAGE_HEIGHT, GL_UNPACK_SKIP_PIXELS,
     GL_UNPACK_SKIP_ROWS, GL_UNPACK_SKIP_IMAGES, GL_UNPACK_SWAP_BYTES}};

// Points pixel transfers at a tightly packed buffer, and then puts the user's settings back.
class PixelTransfer {
 public:
  PixelTransfer(const PixelDirection& direction, gl::Name buffer)
      : direction_(direction), bound_(static_cast<gl::Name>(gl_integer(direction.binding))) {
    glBindBuffer(direction.target, buffer);
    for (std::size_t i = 0; i < values_.size(); ++i) {
      values_[i] = gl_integer(direction.settings[i]);
      glPixelStorei(direction.settings[i], i == 0 ? 1 : 0);
    }
  }
  ~PixelTransfer() {
    glBindBuffer(direction_.target, bound_);
    for (std::size_t i = 0; i < values_.size(); ++i) glPixelStorei(direction_.settings[i], values_[i]);
  }
  PixelTransfer(const PixelTransfer&) = delete;
  PixelTransfer& operator=(const PixelTransfer&) = delete;

 private:
  const PixelDirection& direction_;
  gl::Name bound_;
  std::array<GLint, 7> values_{};
};

struct GlBox {
  explicit GlBox(const TexelBox& box)
      : y(static_cast<GLint>(box.y)),
        z(static_cast<GLint>(box.z)),
        width(static_cast<GLsizei>(box.extent.width)),
        height(static_cast<GLsizei>(box.extent.height)),
        depth(static_cast<GLsizei>(box.extent.depth)) {}

  GLint y, z;
  GLsizei width, height, depth;
};

}  // namespace

GlObject plan_buffer(std::string label, Bytes bytes) { return {.label = std::move(label), .bytes = bytes}; }

GlObject plan_texture(std::string label, const ImageLayout& layout) {
  return {.label = std::move(label), .bytes = layout.bytes(), .layout = layout};
}

void allocate_plainly(GlObject& object) {
  if (object.layout) return allocate_texture(object);
  object.buffer = gl::create_buffer();
  object.name = object.buffer.get();
  object.buffer.set_label(object.label);
  glNamedBufferStorage(object.name, static_cast<GLsizeiptr>(object.bytes), nullptr, GL_DYNAMIC_STORAGE_BIT);
  clear_new_buffer(object);
}

void clear_new_buffer(const GlObject& object) {
  if (buffer_size(object.name) != object.bytes) throw_refused(object);
  glClearNamedBufferData(object.name, object.bytes % 4 == 0 ? GL_R32UI : GL_R8UI, GL_RED_INTEGER,
                         GL_UNSIGNED_BYTE, nullptr);
  // On NVIDIA under GLX, a large glBufferSubData can overtake a clear that is still queued, and be erased by
  // it.
  glFinish();
}

void clear_texture(const GlObject& object) {
  const GlFormat& format = gl_format(object.layout->format);
  glClearTexImage(object.name, 0, format.channels, format.type, nullptr);
}

GlObject inspect_buffer(std::string label, gl::Name buffer) {
  const Bytes bytes = buffer_size(buffer);
  if (bytes == 0) {
    throw make_error(ErrorCode::invalid_argument, label,
                     "cannot import '{}': {} is not a GL buffer with storage. Allocate it first.", label,
                     buffer);
  }
  return {.label = std::move(label), .bytes = bytes, .name = buffer};
}

GlObject inspect_texture(std::string label, gl::Name texture) {
  const auto refusal = [&](ErrorCode code, std::string_view why) {
    return make_error(code, label, "cannot import '{}': {}", label, why);
  };
  if (glIsTexture(texture) == GL_FALSE || texture_extent(texture).count() == 0) {
    throw refusal(ErrorCode::invalid_argument,
                  fmt::format("{} is not a GL texture with storage. Allocate it first.", texture));
  }
  const Extent extent = texture_extent(texture);
  if (texture_value(texture, GL_TEXTURE_TARGET) != (extent.depth > 1 ? GL_TEXTURE_3D : GL_TEXTURE_2D)) {
    throw refusal(ErrorCode::unsupported,
                  "only a GL_TEXTURE_2D, or a GL_TEXTURE_3D of two or more slices, can be shared.");
  }
  const auto sized = static_cast<GLenum>(level_value(texture, GL_TEXTURE_INTERNAL_FORMAT));
  const auto format = std::ranges::find(gl_formats, sized, &GlFormat::sized);
  if (format == gl_formats.end()) {
    throw refusal(ErrorCode::unsupported,
                  fmt::format("its format is {:#x}. Use GL_R8, GL_R16, GL_R16UI, GL_R16I, GL_R32F, GL_R32UI, "
                              "GL_RGBA8, GL_RGBA16F or "
                              "GL_RGBA32F; for depth, draw it into a GL_R32F texture.",
                              sized));
  }
  GlObject object = plan_texture(label, {extent, format->format});
  object.name = texture;
  const GLint filter = texture_value(texture, GL_TEXTURE_MIN_FILTER);
  object.has_mipmaps = level_value(texture, GL_TEXTURE_WIDTH, 1) != 0 ||
                       (filter != GL_NEAREST && filter != GL_LINEAR &&
                        texture_value(texture, GL_TEXTURE_IMMUTABLE_FORMAT) == GL_FALSE);
  return object;
}

void check_storage_unchanged(const GlObject& object) {
  const bool unchanged =
      object.layout
          ? glIsTexture(object.name) == GL_TRUE && texture_extent(object.name) == object.layout->extent &&
                level_value(object.name, GL_TEXTURE_INTERNAL_FORMAT) == gl_format(object.layout->format).sized
          : buffer_size(object.name) == object.bytes;
  if (unchanged) return;
  throw make_error(ErrorCode::invalid_argument, object.label,
                   "the GL object behind '{}' was deleted or given new storage while it was imported. Drop "
                   "its handles first, then resize it and import it again.",
                   object.label);
}

std::vector<Part> cut_into_pieces(const GlObject& object, ByteRange range, Bytes limit) {
  std::vector<Part> pieces;
  if (!object.layout || range.size == 0) {
    for (Bytes at = range.offset; at < range.end(); at += limit)
      pieces.push_back({{at, std::min(limit, range.end() - at)}, {}});
    return pieces;
  }
  const auto [width, height, depth] = object.layout->extent;
  const Bytes row = width * texel_bytes(object.layout->format);
  const std::size_t rows = std::clamp<std::size_t>(limit / row, 1, height);
  const std::size_t slices = std::max<std::size_t>(limit / (row * height), 1);
  for (std::size_t z = 0; z < depth; z += slices) {
    for (std::size_t y = 0; y < height; y += rows) {
      const Extent extent{width, std::min(rows, height - y), std::min(slices, depth - z)};
      pieces.push_back(
          {{(z * height + y) * row, extent.height * extent.depth * row}, TexelBox{0, y, z, extent}});
    }
  }
  return pieces;
}

void copy_to_gl_buffer(const GlObject& from, const Part& piece, gl::Name to) {
  const auto size = static_cast<GLsizeiptr>(piece.range.size);
  if (!from.layout)
    return glCopyNamedBufferSubData(from.name, to, static_cast<GLintptr>(piece.range.offset), 0, size);
  const PixelTransfer transfer(packing, to);
  const GlFormat& format = gl_format(from.layout->format);
  const GlBox box(*piece.box);
  glGetTextureSubImage(from.name, 0, 0, box.y, box.z, box.width, box.height, box.depth, format.channels,
                       format.type, static_cast<GLsizei>(std::min<GLsizeiptr>(size, INT32_MAX)), nullptr);
}

void copy_from_gl_buffer(gl::Name from, const GlObject& to, const Part& piece) {
  if (!to.layout) {
    return glCopyNamedBufferSubData(from, to.name, 0, static_cast<GLintptr>(piece.range.offset),
                                    static_cast<GLsizeiptr>(piece.range.size));
  }
  const PixelTransfer transfer(unpacking, from);
  const GlFormat& format = gl_format(to.layout->format);
  const GlBox box(*piece.box);
  if (to.is_3d()) {
    glTextureSubImage3D(to.name, 0, 0, box.y, box.z, box.width, box.height, box.depth, format.channels,
                        format.type, nullptr);
  } else {
    glTextureSubImage2D(to.name, 0, 0, box.y, box.width, box.height, format.channels, format.type, nullptr);
  }
}

void read_gl(const GlObject& from, const Part& piece, std::span<std::byte> to) {
  const gl::Buffer between = gl::create_buffer();
  glNamedBufferStorage(between.get(), std::ssize(to), nullptr, GL_CLIENT_STORAGE_BIT | GL_MAP_READ_BIT);
  copy_to_gl_buffer(from, piece, between.get());
  glGetNamedBufferSubData(between.get(), 0, std::ssize(to), to.data());
}

void write_gl(std::span<const std::byte> from, const GlObject& to, const Part& piece) {
  const gl::Buffer between = gl::create_buffer();
  glNamedBufferStorage(between.get(), std::ssize(from), from.data(), GL_CLIENT_STORAGE_BIT);
  copy_from_gl_buffer(between.get(), to, piece);
}

}  // namespace tandem::detail
