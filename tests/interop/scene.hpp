#pragma once

#include <glad/gl.h>

#include <cstdint>
#include <vector>

#include <tandem/interop/bridge.hpp>
#include <tandem/interop/detail/gl/objects.hpp>
#include <tandem/interop/detail/gl/program.hpp>

namespace tandem::test {

using Words = std::vector<std::uint32_t>;

/// A frame loop in which a kernel feeds a draw, and the draw the next kernel, through a buffer and three
/// textures. One stale or wrong byte in any frame changes the last picture.
class Scene {
 public:
  static constexpr Extent extent{20, 6};

  explicit Scene(Bridge& bridge);
  /// Runs so many more frames, and returns the last one's pixels.
  Words run(int frames);
  /// What they must be after so many frames in all, worked out on the host.
  static Words expected(int frames);

 private:
  Bridge& bridge_;
  Kernel step_;
  Buffer<std::uint32_t> managed_;
  SharedBuffer<std::uint32_t> state_;
  SharedTexture colors_;
  SharedTexture heights_;
  SharedTexture picture_;
  gl::Program shaders_;
  gl::VertexArray vertices_ = gl::create_vertex_array();
  gl::Framebuffer target_ = gl::create_framebuffer();
};

}  // namespace tandem::test
