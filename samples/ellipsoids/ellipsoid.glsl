#include <tandem/glyph.glsl>

#ifdef VERTEX_STAGE
layout(location = 2) in vec4 diffusion;
uniform int bands;
uniform float size;

void main() {
  // One strip of triangles winds around a sphere from pole to pole, which is then stretched along the fibre.
  int step = gl_VertexID / 2 + (gl_VertexID % 2 - 1) * 2 * bands;
  float down = radians(180.0) * clamp(float(step + bands) / float(2 * bands * bands), 0.0, 1.0);
  float around = radians(180.0) * float(step) / float(bands);
  vec3 sphere = vec3(sin(down) * cos(around), cos(down), sin(down) * sin(around));
  vec3 along = dot(sphere, diffusion.xyz) * diffusion.xyz;
  vec2 radii = size * mix(vec2(0.4), vec2(1.0, 0.3), diffusion.w);
  place_vertex(radii.x * along + radii.y * (sphere - along), along / radii.x + (sphere - along) / radii.y);
}

#else
void main() { show_glyph(glyph.color); }
#endif
