// The functions of GL that the test driver calls, and that opengl32.dll does not export.

#include <tandem/core/detail/windows_api.hpp>

#include <GL/glcorearb.h>

#define FROM_DRIVER(name) tandem::windows::as_function<decltype(name)>(wglGetProcAddress(#name))

void glGetTextureLevelParameteriv(GLuint a, GLint b, GLenum c, GLint* d) {
  FROM_DRIVER(glGetTextureLevelParameteriv)(a, b, c, d);
}
void glGetNamedBufferParameteri64v(GLuint a, GLenum b, GLint64* c) {
  FROM_DRIVER(glGetNamedBufferParameteri64v)(a, b, c);
}
void glBindBuffer(GLenum a, GLuint b) { FROM_DRIVER(glBindBuffer)(a, b); }
void glGetTextureImage(GLuint a, GLint b, GLenum c, GLenum d, GLsizei e, void* f) {
  FROM_DRIVER(glGetTextureImage)(a, b, c, d, e, f);
}
void glGetNamedBufferSubData(GLuint a, GLintptr b, GLsizeiptr c, void* d) {
  FROM_DRIVER(glGetNamedBufferSubData)(a, b, c, d);
}
void glCreateBuffers(GLsizei a, GLuint* b) { FROM_DRIVER(glCreateBuffers)(a, b); }
void glNamedBufferStorage(GLuint a, GLsizeiptr b, const void* c, GLbitfield d) {
  FROM_DRIVER(glNamedBufferStorage)(a, b, c, d);
}
void glCopyNamedBufferSubData(GLuint a, GLuint b, GLintptr c, GLintptr d, GLsizeiptr e) {
  FROM_DRIVER(glCopyNamedBufferSubData)(a, b, c, d, e);
}
void glDeleteBuffers(GLsizei a, const GLuint* b) { FROM_DRIVER(glDeleteBuffers)(a, b); }
void glGetTextureParameteriv(GLuint a, GLenum b, GLint* c) { FROM_DRIVER(glGetTextureParameteriv)(a, b, c); }
void glTextureSubImage2D(GLuint a, GLint b, GLint c, GLint d, GLsizei e, GLsizei f, GLenum g, GLenum h,
                         const void* i) {
  FROM_DRIVER(glTextureSubImage2D)(a, b, c, d, e, f, g, h, i);
}
void glTextureSubImage3D(GLuint a, GLint b, GLint c, GLint d, GLint e, GLsizei f, GLsizei g, GLsizei h,
                         GLenum i, GLenum j, const void* k) {
  FROM_DRIVER(glTextureSubImage3D)(a, b, c, d, e, f, g, h, i, j, k);
}
GLboolean glIsBuffer(GLuint a) { return FROM_DRIVER(glIsBuffer)(a); }
