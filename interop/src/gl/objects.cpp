#include <tandem/interop/detail/gl/objects.hpp>

#include <glad/gl.h>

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

Buffer create_buffer() { return create_one<Buffer>(glCreateBuffers); }
Texture create_texture(Enum target) { return create_one<Texture>(glCreateTextures, target); }
VertexArray create_vertex_array() { return create_one<VertexArray>(glCreateVertexArrays); }
Framebuffer create_framebuffer() { return create_one<Framebuffer>(glCreateFramebuffers); }
Renderbuffer create_renderbuffer() { return create_one<Renderbuffer>(glCreateRenderbuffers); }

}  // namespace tandem::gl
