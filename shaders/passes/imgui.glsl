// Dear ImGui's triangles. Its colours are sRGB and are meant to be blended as such.

#if defined(VERTEX_STAGE)
layout(location = 0) in vec2 position;
layout(location = 1) in vec2 texture_position;
layout(location = 2) in vec4 vertex_color;
uniform vec2 display_size;
out vec2 uv;
out vec4 tint;

void main() {
  uv = texture_position;
  tint = vertex_color;
  gl_Position = vec4((2.0 * position / display_size - 1.0) * vec2(1, -1), 0.0, 1.0);
}

#else
layout(binding = 1) uniform sampler2D image;
in vec2 uv;
in vec4 tint;
out vec4 color;

void main() { color = tint * textureLod(image, uv, 0.0); }
#endif
