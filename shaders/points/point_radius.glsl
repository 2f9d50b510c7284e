// How large spheres and glowing points are.

#include <tandem/view.glsl>

// In the scene's units, or 0 for default_radius on the screen.
uniform float radius;
uniform float default_radius;

float point_radius(float factor, vec3 eye_position) {
  return factor * (radius > 0.0 ? radius : default_radius * view.scale * pixel_size(eye_position));
}
