#include <glad/gl.h>

#include <algorithm>

#include "gpu/texel_buffer.hpp"
#include "render/pass_context.hpp"
#include "render/passes/passes.hpp"

namespace tandem::engine {

Pass share_fragments_pass() {
  const auto run = [](PassContext& context) {
    const PixelRect& rect = context.viewport().rect;
    const gl::Name buffer = context.gl().overwrite(
        context.target(TargetId::shared_fragments).pairs().first(rect.area() * FRAGMENT_SLOTS));
    const ShaderProgram& shader = context.toolkit().shader("passes/share_fragments.glsl");
    shader.use();

    // A large picture has more fragments than one buffer texture reaches, so the slots are copied in groups.
    constexpr Bytes alignment = 256;
    constexpr Bytes texel_bytes = sizeof(glm::uvec2);
    const std::size_t pixels = rect.area();
    const std::size_t group = std::max<std::size_t>((most_buffer_texels() - alignment) / pixels, 1);
    const gl::Texture texels = gl::create_texture(GL_TEXTURE_BUFFER);
    for (std::size_t first = 0; first < FRAGMENT_SLOTS; first += group) {
      const std::size_t end = std::min<std::size_t>(first + group, FRAGMENT_SLOTS);
      const Bytes begin = first * pixels * texel_bytes / alignment * alignment;
      glTextureBufferRange(texels.get(), GL_RG32UI, buffer, static_cast<GLintptr>(begin),
                           static_cast<GLsizeiptr>(end * pixels * texel_bytes - begin));
      glBindImageTexture(1, texels.get(), 0, GL_FALSE, 0, GL_WRITE_ONLY, GL_RG32UI);
      shader.set("slots", glm::ivec2(first, end));
      shader.set("first_texel", static_cast<int>(first * pixels - begin / texel_bytes));
      context.for_each_pixel();
    }
    glMemoryBarrier(GL_BUFFER_UPDATE_BARRIER_BIT);
  };
  return {.name = "share fragments",
          .reads = {TargetId::fragments},
          .writes = {TargetId::shared_fragments},
          .run = run};
}

}  // namespace tandem::engine
