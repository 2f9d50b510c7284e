// Draws glowing points with the rasterizer, which is the faster way on a CPU.

#include "spot.glsl"

#if defined(VERTEX_STAGE)
layout(location = 0) in vec3 position;
layout(location = 1) in vec4 paint_input;
layout(location = 2) in float radius_factor;
flat out Spot spot;

void main() {
  spot = spot_of(position, paint_input, radius_factor);
  float reach = sigmas_in_radius * spot.sigma;
  // GL drops a point whose centre is outside, so one that reaches in is drawn from the edge.
  vec2 centre = clamp(spot.centre.xy, view.origin + 0.25, view.origin + view.size - 0.25);
  bool shows = spot.light != vec3(0) && distance(centre, spot.centre.xy) <= reach;
  gl_Position = vec4(2.0 * (centre - view.origin) / view.size - 1.0, shows ? 2.0 * spot.centre.z - 1.0 : 2.0, 1.0);
  gl_PointSize = 2.0 * reach;
}

#else
flat in Spot spot;
out vec4 color;

void main() { color = vec4(spot.light * share_at(spot, ivec2(gl_FragCoord.xy)), 0.0); }
#endif
