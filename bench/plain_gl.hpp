#pragma once

// What the baselines that draw with plain GL share.

#include <glad/gl.h>

#include <array>
#include <span>

#include <tandem/interop/detail/gl/objects.hpp>

#include "viewer_rig.hpp"

namespace tandem::bench {

template <class T>
gl::Buffer plain_buffer(const std::vector<T>& elements) {
  gl::Buffer buffer = gl::create_buffer();
  glNamedBufferData(buffer.get(), std::ssize(std::as_bytes(std::span(elements))), elements.data(),
                    GL_STATIC_DRAW);
  return buffer;
}

/// Takes location 0 from a buffer of three floats a vertex. `indices` may be 0.
gl::VertexArray plain_vertex_array(gl::Name positions, gl::Name indices);

struct PlainFormats {
  GLenum color = GL_RGBA8;
  GLenum depth = GL_DEPTH_COMPONENT24;
  int samples = 4;
};

struct PlainFrames {
  /// The median.
  Milliseconds time;
  /// How many pixels of the last frame are not black.
  std::size_t covered = 0;
};

/// Times the frames of `time_turn` as a plain GL program draws them: clear, `draw`, resolve and `glFinish`.
/// `program` is in use, and has the camera's `view` and `projection` as its uniforms 0 and 1.
PlainFrames time_plain_turn(ViewerRig& rig, const Settings& settings, gl::Name program, PlainFormats formats,
                            const std::function<void()>& draw);

/// Builds flat, lit triangles, whose colour is uniform 2. With `spare_varyings`, each vertex also passes on a
/// normal and a colour.
gl::Program plain_mesh_program(bool spare_varyings = false);

/// Throws unless the picture covers as many pixels as the plain one, to within the share `tolerance`.
void require_cover_of(const Picture& picture, const PlainFrames& plain, double tolerance);

}  // namespace tandem::bench
