// The vertex inputs that spheres and glowing points share.

#include "paint.glsl"

layout(location = 0) in vec3 position;
layout(location = 1) in vec4 paint_input;
layout(location = 2) in float radius_factor;

// In world units, or 0 for default_radius on the screen.
uniform float radius;
uniform float default_radius;

float point_radius(vec3 eye_position) {
  return radius_factor * (radius > 0.0 ? radius : default_radius * view.scale * pixel_size(eye_position));
}
