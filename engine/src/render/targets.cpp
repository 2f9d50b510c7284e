#include "render/targets.hpp"

#include <fmt/format.h>
#include <glad/gl.h>

#include <algorithm>

#include <glm/common.hpp>

#include <tandem/interop/detail/gl/context.hpp>

namespace tandem::engine {
namespace {

gl::Texture allocate_attachment(const Target::Description& description, GLenum format) {
  const glm::ivec2 size = description.size;
  gl::Texture texture =
      gl::create_texture(description.samples > 0 ? GL_TEXTURE_2D_MULTISAMPLE : GL_TEXTURE_2D);
  if (description.samples > 0) {
    glTextureStorage2DMultisample(texture.get(), description.samples, format, size.x, size.y, GL_TRUE);
  } else {
    glTextureStorage2D(texture.get(), 1, format, size.x, size.y);
    glTextureParameteri(texture.get(), GL_TEXTURE_MIN_FILTER, GL_LINEAR);
    glTextureParameteri(texture.get(), GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
    glTextureParameteri(texture.get(), GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
  }
  return texture;
}

/// Four samples, or as many as the driver has for both colour and depth.
int sample_count() {
  GLint colors = 1;
  GLint depths = 1;
  glGetIntegerv(GL_MAX_COLOR_TEXTURE_SAMPLES, &colors);
  glGetIntegerv(GL_MAX_DEPTH_TEXTURE_SAMPLES, &depths);
  return std::min({4, colors, depths});
}

struct Storage {
  GLenum format;
  Bytes bytes;
};

Storage storage_of(Target::Content content) {
  switch (content) {
    case Target::Content::light: return {GL_RGBA16F, 8};
    case Target::Content::sum: return {GL_RGBA32F, 16};
    case Target::Content::picture: return {GL_RGBA8, 4};
    case Target::Content::depth: return {GL_R32F, 4};
  }
  return {};
}

}  // namespace

Target::Target(Bridge& bridge, const Description& description)
    : size_(description.size),
      format_(storage_of(description.content).format),
      samples_(description.samples) {
  const Bytes sample_bytes = storage_of(description.content).bytes + (description.has_z_buffer ? 4 : 0);
  charge_ =
      bridge.reserve(description.name, sample_bytes * size_.x * size_.y * std::max(description.samples, 1));
  framebuffer_ = gl::create_framebuffer();
  color_ = allocate_attachment(description, format_);
  glNamedFramebufferTexture(framebuffer(), GL_COLOR_ATTACHMENT0, color_.get(), 0);
  if (description.has_z_buffer) {
    z_buffer_ = allocate_attachment(description, GL_DEPTH_COMPONENT32F);
    glNamedFramebufferTexture(framebuffer(), GL_DEPTH_ATTACHMENT, z_buffer_.get(), 0);
  }
  gl::check_errors(fmt::format("allocate the {} at {}x{}", description.name, size_.x, size_.y));
}

void Target::bind() const {
  glBindFramebuffer(GL_FRAMEBUFFER, framebuffer());
  glViewport(0, 0, size_.x, size_.y);
}

void Targets::provide(Bridge& bridge, const Needs& needs) {
  const auto keep_if = [&](std::optional<Target>& target, bool is_needed) {
    if (target && (!is_needed || target->size() != needs.size)) target.reset();
  };
  keep_if(multisampled, needs.multisampling);
  keep_if(depth_map, needs.depth_map);
  keep_if(scene, scene && (scene->z_buffer() != 0) == needs.z_buffer);
  keep_if(picture, true);

  const auto make = [&](std::optional<Target>& target, Target::Description description) {
    description.size = needs.size;
    if (!target) target.emplace(bridge, description);
  };
  make(scene, {.name = "scene target", .has_z_buffer = needs.z_buffer});
  make(picture, {.name = "picture target", .content = Target::Content::picture});
  if (needs.depth_map) make(depth_map, {.name = "depth map", .content = Target::Content::depth});
  if (needs.multisampling)
    make(multisampled, {.name = "multisampled target", .has_z_buffer = true, .samples = sample_count()});
}

}  // namespace tandem::engine
