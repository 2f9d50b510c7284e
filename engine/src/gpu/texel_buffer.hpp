#pragma once

// Shared buffers as buffer textures. Each binding lasts as long as the texture that is returned.

#include <cstddef>

#include <glm/vec2.hpp>

#include <tandem/interop/detail/gl/objects.hpp>
#include <tandem/interop/gl_scope.hpp>

namespace tandem::engine {

/// Lets shaders fetch from `buffer` through a texture unit.
[[nodiscard]] gl::Texture bind_texels(GlScope& gl, const Arg& buffer, gl::Enum format, unsigned unit);
/// Lets a shader write all of `buffer` through an image unit.
[[nodiscard]] gl::Texture bind_image_to_overwrite(GlScope& gl, const Arg& buffer, gl::Enum format,
                                                  unsigned unit);

/// How many texels of one buffer the driver can reach.
std::size_t most_buffer_texels();
/// Throws `too_large` if a picture has more pixels than that. GL would read zeros, and report no error.
void require_texel_for_each_pixel(glm::ivec2 size);

}  // namespace tandem::engine
