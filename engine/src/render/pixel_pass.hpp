#pragma once

#include "render/targets.hpp"

namespace tandem::engine {

/// Runs the shader in use, which includes pixel_pass.glsl, for `size` pixels, with the colours of `target` as
/// its image 0. Whatever follows sees what it wrote.
void run_pixel_pass(const Target& target, glm::ivec2 size);

inline void run_pixel_pass(const Target& target) { run_pixel_pass(target, target.size()); }

}  // namespace tandem::engine
