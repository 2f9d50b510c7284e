#include <glad/gl.h>

#include "render/pass_context.hpp"
#include "render/passes/passes.hpp"

namespace tandem::engine {

Pass bloom_pass() {
  const auto run = [](PassContext& context) {
    const auto blur = [&](const Target& from, const Target& to, bool adds) {
      context.toolkit().shader("passes/bloom.glsl", {{"ADD", adds}}).use();
      glBindTextureUnit(1, from.texture());
      PassContext::for_each_texel(to);
    };
    // Blur down the pyramid, then add each level to the one above it.
    const std::span<const Target> halo = context.levels(TargetId::halo);
    blur(context.target(TargetId::glow), halo.front(), false);
    for (std::size_t i = 1; i < halo.size(); ++i) blur(halo[i - 1], halo[i], false);
    for (std::size_t i = halo.size() - 1; i > 0; --i) blur(halo[i], halo[i - 1], true);
  };
  return {.name = "bloom", .reads = {TargetId::glow}, .writes = {TargetId::halo}, .run = run};
}

}  // namespace tandem::engine
