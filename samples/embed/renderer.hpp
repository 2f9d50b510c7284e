#pragma once

#include <glad/gl.h>

#include <span>

#include <tandem/core/bytes.hpp>
#include <tandem/core/embedded_file.hpp>

#include "window.hpp"

namespace embed {

/// The kernels and shaders, compiled into the program.
std::span<const tandem::EmbeddedFile> files();

/// A renderer in plain OpenGL, as an existing program would have one. It owns its vertices and its render
/// target, which are freed with the GL context.
class Renderer {
 public:
  explicit Renderer(std::size_t particles);

  /// The buffer holds four floats for each particle.
  GLuint vertex_buffer() const { return vertices_; }
  Size size() const { return size_; }
  /// Returns the bytes that `resize` will allocate.
  static tandem::Bytes target_bytes(Size size);
  void resize(Size size);
  void draw() const;

 private:
  std::size_t particles_;
  Size size_;
  GLuint glow_;
  GLuint tone_;
  GLuint vertices_ = 0;
  GLuint layout_ = 0;
  GLuint light_ = 0;
  GLuint target_ = 0;
};

}  // namespace embed
