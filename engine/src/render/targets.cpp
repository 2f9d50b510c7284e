#include "render/targets.hpp"

#include <fmt/format.h>
#include <glad/gl.h>

#include <algorithm>

#include <tandem/core/detail/make_error.hpp>
#include <tandem/interop/detail/gl/context.hpp>

#include "gpu/texel_buffer.hpp"

namespace tandem::engine {
namespace {

GLenum internal_format(TargetFormat format) {
  switch (format) {
    case TargetFormat::rgba8: return GL_RGBA8;
    case TargetFormat::rgba16f: return GL_RGBA16F;
    case TargetFormat::rgba32f: return GL_RGBA32F;
    case TargetFormat::depth32f: return GL_DEPTH_COMPONENT32F;
    case TargetFormat::r32ui: return GL_R32UI;
    case TargetFormat::packed: return GL_RG32UI;
    default: return GL_R32F;
  }
}

gl::Texture allocate_texture(const TargetSpec& spec) {
  const GLenum format = internal_format(spec.format);
  const glm::ivec2 size = spec.size;
  if (spec.samples > 0) {
    gl::Texture texture = gl::create_texture(GL_TEXTURE_2D_MULTISAMPLE);
    glTextureStorage2DMultisample(texture.get(), spec.samples, format, size.x, size.y, GL_TRUE);
    return texture;
  }
  if (spec.format == TargetFormat::r32ui) {
    gl::Texture texture = gl::create_texture(GL_TEXTURE_2D_ARRAY);
    glTextureStorage3D(texture.get(), 1, format, size.x, size.y, spec.layers);
    // An integer texture with any other filter is incomplete, even when it is used as an image.
    glTextureParameteri(texture.get(), GL_TEXTURE_MIN_FILTER, GL_NEAREST);
    glTextureParameteri(texture.get(), GL_TEXTURE_MAG_FILTER, GL_NEAREST);
    glClearTexImage(texture.get(), 0, GL_RED_INTEGER, GL_UNSIGNED_INT, nullptr);
    return texture;
  }
  gl::Texture texture = gl::create_texture(GL_TEXTURE_2D);
  glTextureStorage2D(texture.get(), 1, format, size.x, size.y);
  glTextureParameteri(texture.get(), GL_TEXTURE_MIN_FILTER, GL_LINEAR);
  glTextureParameteri(texture.get(), GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
  glTextureParameteri(texture.get(), GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
  return texture;
}

}  // namespace

Target::Target(Bridge& bridge, const TargetSpec& spec) : spec_(spec) {
  const std::string name(spec.name);
  if (spec.format == TargetFormat::shared_floats) {
    floats_ = bridge.shared_buffer<float>(name, spec.bytes() / sizeof(float));
    return;
  }
  if (spec.format == TargetFormat::shared_pairs) {
    pairs_ = bridge.shared_buffer<glm::uvec2>(name, spec.bytes() / sizeof(glm::uvec2));
    return;
  }
  charge_ = bridge.reserve(name, spec.bytes());
  if (spec.format == TargetFormat::packed) {
    allocate_packed();
  } else {
    texture_ = allocate_texture(spec);
  }
  gl::check_errors(fmt::format("allocate the {} at {}x{}", name, spec.size.x, spec.size.y));
  texture_.set_label(name);
}

// Shaders write straight to the host's memory, so only the pixels that hold something cross the link.
void Target::allocate_packed() {
  if (spec_.bytes() / sizeof(std::uint64_t) > most_buffer_texels()) {
    throw make_error(ErrorCode::too_large, "--size",
                     "this driver cannot pass a picture of {}x{} between processes. Use a smaller --size.",
                     spec_.size.x, spec_.size.y);
  }
  constexpr GLbitfield access =
      GL_MAP_READ_BIT | GL_MAP_WRITE_BIT | GL_MAP_PERSISTENT_BIT | GL_MAP_COHERENT_BIT;
  const auto bytes = static_cast<GLsizeiptr>(spec_.bytes());
  packed_ = gl::create_buffer();
  glNamedBufferStorage(packed_.get(), bytes, nullptr, access | GL_CLIENT_STORAGE_BIT);
  words_ = static_cast<std::uint64_t*>(glMapNamedBufferRange(packed_.get(), 0, bytes, access));
  texture_ = gl::create_texture(GL_TEXTURE_BUFFER);
  glTextureBuffer(texture_.get(), internal_format(spec_.format), packed_.get());
}

void Target::bind_image(unsigned unit) const {
  const GLboolean is_layered = spec_.format == TargetFormat::r32ui ? GL_TRUE : GL_FALSE;
  glBindImageTexture(unit, texture(), 0, is_layered, 0, GL_READ_WRITE, internal_format(spec_.format));
}

void Targets::provide(Bridge& bridge, std::span<const TargetSpec> specs) {
  if (std::ranges::equal(targets_, specs, {}, &Target::spec)) return;
  // A framebuffer keeps the memory of its textures alive.
  framebuffers_.clear();
  std::erase_if(targets_,
                [&](const Target& target) { return std::ranges::count(specs, target.spec()) == 0; });
  // Plans list their targets in one fixed order, so those that remain are already in the right one.
  for (std::size_t i = 0; i < specs.size(); ++i) {
    if (i == targets_.size() || targets_[i].spec() != specs[i])
      targets_.insert(targets_.begin() + static_cast<std::ptrdiff_t>(i), Target(bridge, specs[i]));
  }
}

std::span<const Target> Targets::levels(TargetId id) const {
  return std::ranges::equal_range(targets_, id, {}, [](const Target& target) { return target.spec().id; });
}

gl::Name Targets::framebuffer(Attachments attachments) {
  gl::Framebuffer& framebuffer = framebuffers_[attachments];
  if (framebuffer) return framebuffer.get();
  framebuffer = gl::create_framebuffer();
  const auto attach = [&](std::optional<TargetId> id, GLenum point) {
    if (!id) return;
    const Target& target = levels(*id).front();
    glNamedFramebufferTexture(framebuffer.get(), point, target.texture(), 0);
    framebuffer.set_label(target.spec().name);
  };
  attach(attachments.depth, GL_DEPTH_ATTACHMENT);
  attach(attachments.color, GL_COLOR_ATTACHMENT0);
  return framebuffer.get();
}

}  // namespace tandem::engine
