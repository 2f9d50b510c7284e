#include <tandem/interop/detail/gl/objects.hpp>

#include <glad/gl.h>

#include <array>

namespace tandem::gl {
namespace {

template <class Owner, class Create, class... Leading>
Owner create_one(Create create, Leading... leading) {
  Name name = 0;
  create(leading..., 1, &name);
  return Owner(name);
}

}  // namespace

void destroy(Kind kind, Name name) noexcept {
  switch (kind) {
    case Kind::buffer: return glDeleteBuffers(1, &name);
    case Kind::texture: return glDeleteTextures(1, &name);
    case Kind::vertex_array: return glDeleteVertexArrays(1, &name);
    case Kind::framebuffer: return glDeleteFramebuffers(1, &name);
    case Kind::renderbuffer: return glDeleteRenderbuffers(1, &name);
    case Kind::shader: return glDeleteShader(name);
    case Kind::program: return glDeleteProgram(name);
    case Kind::memory: return glDeleteMemoryObjectsEXT(1, &name);
  }
}

void set_label(Kind kind, Name name, std::string_view label) {
  // In the order of Kind. GL cannot label a memory object.
  constexpr std::array<GLenum, 7> identifiers{GL_BUFFER,       GL_TEXTURE, GL_VERTEX_ARRAY, GL_FRAMEBUFFER,
                                              GL_RENDERBUFFER, GL_SHADER,  GL_PROGRAM};
  // Every driver takes a label of this length.
  label = label.substr(0, 255);
  glObjectLabel(identifiers.at(static_cast<std::size_t>(kind)), name, static_cast<GLsizei>(label.size()),
                label.data());
}

Buffer create_buffer() { return create_one<Buffer>(glCreateBuffers); }
Texture create_texture(Enum target) { return create_one<Texture>(glCreateTextures, target); }
VertexArray create_vertex_array() { return create_one<VertexArray>(glCreateVertexArrays); }
Framebuffer create_framebuffer() { return create_one<Framebuffer>(glCreateFramebuffers); }
Renderbuffer create_renderbuffer() { return create_one<Renderbuffer>(glCreateRenderbuffers); }

}  // namespace tandem::gl
