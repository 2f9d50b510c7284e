#pragma once

#include <glad/gl.h>
#include <gtest/gtest.h>

namespace tandem::test {

/// From now on, the running test fails if the current context's debug output reports an error, or behaviour
/// that is undefined, deprecated or not portable. A shader's build log does not count.
inline void fail_on_gl_debug_output() {
  glDebugMessageControl(GL_DONT_CARE, GL_DONT_CARE, GL_DONT_CARE, 0, nullptr, GL_FALSE);
  for (const GLenum type : {GL_DEBUG_TYPE_ERROR, GL_DEBUG_TYPE_UNDEFINED_BEHAVIOR,
                            GL_DEBUG_TYPE_DEPRECATED_BEHAVIOR, GL_DEBUG_TYPE_PORTABILITY})
    glDebugMessageControl(GL_DEBUG_SOURCE_API, type, GL_DONT_CARE, 0, nullptr, GL_TRUE);
  glDebugMessageCallback([](GLenum, GLenum, GLuint, GLenum, GLsizei, const GLchar* message,
                            const void*) { ADD_FAILURE() << "GL reports: " << message; },
                         nullptr);
  glEnable(GL_DEBUG_OUTPUT);
  glEnable(GL_DEBUG_OUTPUT_SYNCHRONOUS);
}

/// For a test that is about to misuse GL on purpose.
inline void allow_gl_errors() { glDisable(GL_DEBUG_OUTPUT); }

}  // namespace tandem::test
