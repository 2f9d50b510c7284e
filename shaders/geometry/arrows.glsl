// Each instance is an arrow: its outline, turned about its axis. The vertices come from gl_VertexID alone.

#include "surface.glsl"

#if defined(VERTEX_STAGE)
layout(location = 0) in vec3 position;
layout(location = 1) in vec4 paint_input;
layout(location = 2) in vec3 vector;

uniform float scale;
uniform float thickness;
uniform int sides;

void main() {
  vec3 shaft = vector * scale;
  float reach = length(shaft);
  vec3 axis = reach > 0.0 ? shaft / reach : vec3(1, 0, 0);
  vec3 across = normalize(cross(axis, abs(axis.z) < 0.9 ? vec3(0, 0, 1) : vec3(1, 0, 0)));

  // Each point of the outline is (along the axis, out from it), for an arrow of length one.
  float radius = 0.5 * thickness;
  float neck = 1.0 - min(7.0 * radius, 0.5);
  vec2 outline[5] = {vec2(0, 0), vec2(0, radius), vec2(neck, radius), vec2(neck, 2.6 * radius), vec2(1, 0)};
  const ivec2 corners[6] = {ivec2(0, 0), ivec2(1, 0), ivec2(1, 1), ivec2(0, 0), ivec2(1, 1), ivec2(0, 1)};
  int band = gl_VertexID / (6 * sides);
  ivec2 corner = corners[gl_VertexID % 6];
  float angle = radians(360.0) * float((gl_VertexID / 6 + corner.y) % sides) / float(sides);
  vec3 outward = cos(angle) * across + sin(angle) * cross(axis, across);

  vec2 point = outline[band + corner.x] * reach;
  vec2 slope = outline[band + 1] - outline[band];
  emit_surface(placed(position) + point.x * axis + point.y * outward, slope.x * outward - slope.y * axis, paint_input);
}
#endif
