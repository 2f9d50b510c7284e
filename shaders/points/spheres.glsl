// Each point becomes a square that faces the eye, in which the sphere is found by casting a ray.

#include "../arrays/paint.glsl"
#include "../arrays/placement.glsl"

#if defined(VERTEX_STAGE)
#include "point_radius.glsl"

layout(location = 0) in vec3 position;
layout(location = 1) in vec4 paint_input;
layout(location = 2) in float radius_factor;

out Point { vec4 sphere; vec4 color; } point;

void main() {
  vec3 centre = (view.world_to_eye * vec4(placed(position), 1.0)).xyz;
  float true_radius = point_radius(radius_factor, centre);
  // A sphere smaller than a pixel would flicker as it moves.
  point.sphere = vec4(centre, true_radius > 0.0 ? max(true_radius, 0.7 * pixel_size(centre)) : 0.0);
  point.color = paint_end(paint_begin(paint_input));
}

#elif defined(GEOMETRY_STAGE)
layout(points) in;
layout(triangle_strip, max_vertices = 4) out;
in Point { vec4 sphere; vec4 color; } point[];
out Square { flat vec4 sphere; flat vec4 color; vec3 offset; } square;

void main() {
  vec3 centre = point[0].sphere.xyz;
  float radius = point[0].sphere.w;
  float widening = view.perspective ? 1.0 - radius * radius / dot(centre, centre) : 1.0;
  if (!(radius > 0.0 && widening > 0.0 && pixel_size(centre) > 0.0)) return;

  float reach = radius * inversesqrt(widening) + pixel_size(centre);
  vec3 right = normalize(cross(vec3(0, 1, 0), toward_eye(centre)));
  vec3 up = cross(toward_eye(centre), right);
  for (int corner = 0; corner < 4; ++corner) {
    vec3 offset = reach * (((corner & 1) * 2 - 1) * right + ((corner & 2) - 1) * up);
    square.sphere = point[0].sphere;
    square.color = point[0].color;
    square.offset = offset;
    gl_Position = view.eye_to_clip * vec4(centre + offset, 1.0);
    EmitVertex();
  }
}

#else
#include <tandem/output.glsl>

in Square { flat vec4 sphere; flat vec4 color; vec3 offset; } square;

void main() {
  // Working from the sphere's centre keeps a small, distant sphere precise.
  float radius = square.sphere.w;
  vec3 to_eye = toward_eye(square.sphere.xyz + square.offset);
  vec3 nearest = square.offset - dot(square.offset, to_eye) * to_eye;
  float coverage = (radius - length(nearest)) / pixel_size(square.sphere.xyz) + 0.5;
  if (coverage <= 0.0) discard;

  vec3 surface = nearest + sqrt(max(radius * radius - dot(nearest, nearest), 0.0)) * to_eye;
  vec4 color = vec4(shade(square.color.rgb, normalize(surface), to_eye), square.color.a);
  show_at(color, clip_to_window(view.eye_to_clip * vec4(square.sphere.xyz + surface, 1.0)).z, coverage);
}
#endif
