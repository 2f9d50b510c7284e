// The fragment stage of lit, two-sided triangles.

#include "../arrays/paint.glsl"
#include "../arrays/placement.glsl"

#if defined(VERTEX_STAGE)
out Surface { vec3 position; vec3 normal; vec4 paint; } surface;

// A normal of zero asks for flat shading.
void emit_surface(vec3 scene_position, vec3 normal, vec4 paint_input) {
  surface.position = (view.world_to_eye * vec4(scene_position, 1.0)).xyz;
  surface.normal = mat3(view.world_to_eye) * normal;
  surface.paint = paint_begin(paint_input);
  gl_Position = view.eye_to_clip * vec4(surface.position, 1.0);
}

#else
#include <tandem/output.glsl>

in Surface { vec3 position; vec3 normal; vec4 paint; } surface;

void main() {
  float unit = pixel_size(surface.position);
  vec3 facing = cross(dFdx(surface.position) / unit, dFdy(surface.position) / unit);
  // A normal may be too long or too short to square.
  float longest = max(max(abs(surface.normal.x), abs(surface.normal.y)), abs(surface.normal.z));
  vec3 normal = longest > 0.0 ? surface.normal / longest : facing;
  if (dot(normal, facing) < 0.0) normal = -normal;
  vec4 paint = paint_end(surface.paint);
  show(vec4(shade(paint.rgb, normalize(normal), toward_eye(surface.position)), paint.a));
}
#endif
