#include "render/glow.hpp"

#include <glad/gl.h>

#include <tandem/interop/detail/gl/context.hpp>

#include "render/pixel_pass.hpp"

namespace tandem::engine {

// Blended into half floats, faint light would be lost on a pixel that is already bright.
Glow::Glow(Bridge& bridge, glm::ivec2 size)
    : light_(bridge, {.name = "glow target",
                      .size = size,
                      .content = is_counted(bridge) ? Target::Content::light : Target::Content::sum}) {
  if (is_counted(bridge)) {
    counts_charge_ = bridge.reserve("glow counts", 3 * sizeof(std::uint32_t) * size.x * size.y);
    counts_ = gl::create_texture(GL_TEXTURE_2D_ARRAY);
    glTextureStorage3D(counts_.get(), 1, GL_R32UI, size.x, size.y, 3);
    // An integer texture with any other filter is incomplete, also as an image.
    glTextureParameteri(counts_.get(), GL_TEXTURE_MIN_FILTER, GL_NEAREST);
    glTextureParameteri(counts_.get(), GL_TEXTURE_MAG_FILTER, GL_NEAREST);
    gl::check_errors("allocate the glow counts");
  }
  // Down to about the same few rows at any size, so that the halo reaches as far across the picture.
  do {
    size = (size + 1) / 2;
    halo_.emplace_back(bridge, Target::Description{.name = "halo target", .size = size});
  } while (size.y > 32);
}

void Glow::clear() {
  erase({0, 0, size()});
  has_counts_ = false;
}

void Glow::erase(glm::ivec4 rect) {
  if (!counts_) {
    glClearTexSubImage(light_.color(), 0, rect.x, rect.y, 0, rect.z, rect.w, 1, GL_RGBA, GL_FLOAT, nullptr);
  } else if (has_counts_) {
    glMemoryBarrier(GL_TEXTURE_UPDATE_BARRIER_BIT);
    glClearTexSubImage(counts_.get(), 0, rect.x, rect.y, 0, rect.z, rect.w, 3, GL_RED_INTEGER,
                       GL_UNSIGNED_INT, nullptr);
  }
}

void Glow::open() {
  if (counts_) {
    glBindImageTexture(1, counts_.get(), 0, GL_TRUE, 0, GL_READ_WRITE, GL_R32UI);
    has_counts_ = true;
  } else {
    glBindFramebuffer(GL_FRAMEBUFFER, light_.framebuffer());
    glEnable(GL_BLEND);
    glBlendFunc(GL_ONE, GL_ONE);
  }
}

void Glow::spread(Toolkit& toolkit) {
  if (counts_) {
    open();
    glMemoryBarrier(GL_SHADER_IMAGE_ACCESS_BARRIER_BIT);
    toolkit.shader("gather_glow.glsl").use();
    run_pixel_pass(light_);
    has_counts_ = false;
  }

  // Blur down the pyramid, then add each level to the one above.
  const auto blur = [&](const Target& from, const Target& to, bool adds) {
    toolkit.shader("bloom.glsl", {{"ADD", adds}}).use();
    glBindTextureUnit(1, from.color());
    run_pixel_pass(to);
  };
  for (std::size_t i = 0; i < halo_.size(); ++i) blur(i == 0 ? light_ : halo_[i - 1], halo_[i], false);
  for (std::size_t i = halo_.size() - 1; i > 0; --i) blur(halo_[i], halo_[i - 1], true);
}

}  // namespace tandem::engine
