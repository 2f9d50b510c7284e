// The vertex stage of a pass over the whole viewport: one triangle that covers it.

#include "view.glsl"

#if defined(VERTEX_STAGE)
out vec2 uv;

void main() {
  uv = vec2(gl_VertexID & 1, gl_VertexID >> 1) * 2.0;
  gl_Position = vec4(uv * 2.0 - 1.0, 0.0, 1.0);
}
#else
in vec2 uv;
layout(location = 0) out vec4 color;
#endif
