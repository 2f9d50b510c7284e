// The fragment stage of lit, two-sided triangles. Every number that a vertex passes on slows down a mesh of tiny
// triangles, so a normal and a paint are passed only where they vary.

#include "../arrays/paint.glsl"
#include "../arrays/placement.glsl"

#ifndef HAS_NORMALS
#define HAS_NORMALS 1
#endif
#define PAINT_VARIES (PAINT_MODE != 0)

#if defined(VERTEX_STAGE)
#define VARYING out
#else
#define VARYING in
#endif
VARYING vec3 surface_position;
#if HAS_NORMALS
VARYING vec3 surface_normal;
#endif
#if PAINT_VARIES
PAINT_INTERPOLATION VARYING vec4 surface_paint;
#endif

#if defined(VERTEX_STAGE)
// A normal of zero asks for flat shading.
void emit_surface(vec3 scene_position, vec3 normal, vec4 paint_input) {
  surface_position = (view.world_to_eye * vec4(scene_position, 1.0)).xyz;
#if HAS_NORMALS
  surface_normal = mat3(view.world_to_eye) * normal;
#endif
#if PAINT_VARIES
  surface_paint = paint_begin(paint_input);
#endif
  gl_Position = view.eye_to_clip * vec4(surface_position, 1.0);
}

#else
#include <tandem/output.glsl>

void main() {
  float unit = pixel_size(surface_position);
  vec3 facing = cross(dFdx(surface_position) / unit, dFdy(surface_position) / unit);
  vec3 normal = facing;
#if HAS_NORMALS
  // A normal may be too long or too short to square.
  float longest = max(max(abs(surface_normal.x), abs(surface_normal.y)), abs(surface_normal.z));
  if (longest > 0.0) normal = surface_normal / longest;
  if (dot(normal, facing) < 0.0) normal = -normal;
#endif
#if PAINT_VARIES
  vec4 paint = paint_end(surface_paint);
#else
  vec4 paint = paint_end(paint_begin(vec4(0)));
#endif
  show(vec4(shade(paint.rgb, normalize(normal), toward_eye(surface_position)), paint.a));
}
#endif
