#include "render/pixel_pass.hpp"

#include <glad/gl.h>

namespace tandem::engine {

void run_pixel_pass(const Target& target, glm::ivec2 size) {
  const glm::uvec2 group(32, 8);
  const glm::uvec2 groups = (glm::uvec2(size) + group - 1U) / group;
  glBindImageTexture(0, target.color(), 0, GL_FALSE, 0, GL_READ_WRITE, target.format());
  glDispatchCompute(groups.x, groups.y, 1);
  glMemoryBarrier(GL_TEXTURE_FETCH_BARRIER_BIT | GL_SHADER_IMAGE_ACCESS_BARRIER_BIT |
                  GL_FRAMEBUFFER_BARRIER_BIT);
}

}  // namespace tandem::engine
