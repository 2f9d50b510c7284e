#pragma once

#include <span>

#include <tandem/core/bytes.hpp>
#include <tandem/core/embedded_file.hpp>
#include <tandem/interop/gl/objects.hpp>

#include "window.hpp"

namespace embed {

/// The kernels and shaders, compiled into the program.
std::span<const tandem::EmbeddedFile> files();

/// Plain OpenGL, as a program would have it before it met Tandem: it owns its vertices and its render target.
class Renderer {
 public:
  explicit Renderer(std::size_t particles);

  /// Four floats a particle.
  tandem::gl::Name vertex_buffer() const { return vertices_.get(); }
  Size size() const { return size_; }
  /// What `resize` will allocate.
  static tandem::Bytes target_bytes(Size size);
  void resize(Size size);
  void draw() const;

 private:
  std::size_t particles_;
  Size size_;
  tandem::gl::Program glow_;
  tandem::gl::Program tone_;
  tandem::gl::Buffer vertices_ = tandem::gl::create_buffer();
  tandem::gl::VertexArray layout_ = tandem::gl::create_vertex_array();
  tandem::gl::Texture light_;
  tandem::gl::Framebuffer target_ = tandem::gl::create_framebuffer();
};

}  // namespace embed
