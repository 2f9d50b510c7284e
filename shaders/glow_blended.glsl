// Glowing points through the rasterizer, which is the faster way on a CPU.

#include "spot.glsl"

#if defined(VERTEX_STAGE)
layout(location = 0) in vec3 position;
layout(location = 1) in vec4 paint_input;
layout(location = 2) in float radius_factor;
flat out Spot spot;

void main() {
  spot = spot_of(position, paint_input, radius_factor);
  gl_Position = view.world_to_clip * vec4(position, 1.0);
  gl_PointSize = 2.0 * sigmas_in_radius * spot.sigma;
}

#else
flat in Spot spot;
out vec4 color;

void main() { color = vec4(spot.light * share_at(spot, ivec2(gl_FragCoord.xy)), 0.0); }
#endif
