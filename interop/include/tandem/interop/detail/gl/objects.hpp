#pragma once

#include <string_view>
#include <utility>

#include <tandem/interop/gl_info.hpp>

/// Owners of OpenGL objects.
namespace tandem::gl {

using Enum = unsigned int;  ///< GLenum

enum class Kind { buffer, texture, vertex_array, framebuffer, renderbuffer, shader, program, memory };

/// Deletes an object of the current context.
void destroy(Kind kind, Name name) noexcept;
/// Gives an object the name that debuggers such as RenderDoc show.
void set_label(Kind kind, Name name, std::string_view label);

/// Owns one object. Its context must be current when it is destroyed.
template <Kind Which>
class Object {
 public:
  Object() = default;
  /// Takes ownership of `name`.
  explicit Object(Name name) : name_(name) {}
  ~Object() { reset(); }
  Object(Object&& other) noexcept : name_(other.release()) {}
  Object& operator=(Object&& other) noexcept {
    const Name incoming = other.release();
    reset();
    name_ = incoming;
    return *this;
  }

  explicit operator bool() const { return name_ != 0; }
  Name get() const { return name_; }
  void set_label(std::string_view label) const { gl::set_label(Which, name_, label); }
  /// Gives up ownership without deleting.
  Name release() noexcept { return std::exchange(name_, 0); }
  void reset() noexcept {
    if (name_ != 0) destroy(Which, release());
  }

 private:
  Name name_ = 0;
};

using Buffer = Object<Kind::buffer>;
using Texture = Object<Kind::texture>;
using VertexArray = Object<Kind::vertex_array>;
using Framebuffer = Object<Kind::framebuffer>;
using Renderbuffer = Object<Kind::renderbuffer>;
using Shader = Object<Kind::shader>;
using Program = Object<Kind::program>;
using Memory = Object<Kind::memory>;

// Each is ready for direct state access, and has no storage yet.
Buffer create_buffer();
Texture create_texture(Enum target);
VertexArray create_vertex_array();
Framebuffer create_framebuffer();
Renderbuffer create_renderbuffer();

}  // namespace tandem::gl
