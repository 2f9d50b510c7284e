// Draws glowing points by atomic adds. Those use all of a card's processors, whereas its rasterizer may have only a
// few. A square of SIDE by SIDE invocations draws each point.

#if defined(COMPUTE_STAGE)
#include "../arrays/attributes.glsl"
#include "../passes/glow_counts.glsl"
#include "spot.glsl"

layout(local_size_x = GROUP) in;

// A count that passes half its range is set back to half, so that it never wraps around to darkness.
void add_light(ivec2 pixel, uvec3 counts) {
  const uint full = 1u << 31;
  uvec3 before;
  for (int i = 0; i < 3; ++i) before[i] = imageAtomicAdd(glow_counts, ivec3(pixel, i), counts[i]);
  if ((before.r | before.g | before.b) < full) return;
  for (int i = 0; i < 3; ++i) {
    if (before[i] >= full) imageAtomicExchange(glow_counts, ivec3(pixel, i), full);
  }
}

// A pseudo-random number from 0 to 1. Adding it before truncating keeps the sum of many spots right, even if each is
// less than one count.
float rounding(uint point, ivec2 pixel) {
  return float((point * 40503u + uint(pixel.x) * 49471u + uint(pixel.y) * 37345u) & 0xFFFFu) / 65536.0;
}

void main() {
  uint point = gl_GlobalInvocationID.x / (SIDE * SIDE);
  ivec2 lane = ivec2(gl_GlobalInvocationID.x, gl_GlobalInvocationID.x / SIDE) % SIDE;
  if (!has_element(point)) return;
  vec4 position, paint_input, radius_factor;
  READ_ATTRIBUTE(0, point, position)
  READ_ATTRIBUTE(1, point, paint_input)
  READ_ATTRIBUTE(2, point, radius_factor)
  Spot spot = spot_of(position.xyz, paint_input, radius_factor.x);
  if (spot.light == vec3(0)) return;

  float reach = sigmas_in_radius * spot.sigma;
  ivec2 low = ivec2(max(ceil(spot.centre.xy - reach - 0.5), view.origin));
  ivec2 high = ivec2(min(floor(spot.centre.xy + reach - 0.5), view.origin + view.size - 1.0));
  for (int y = low.y + lane.y; y <= high.y; y += SIDE) {
    for (int x = low.x + lane.x; x <= high.x; x += SIDE) {
      ivec2 pixel = ivec2(x, y);
      float share = share_at(spot, pixel);
      if (share > 0.0)
        add_light(pixel, uvec3(spot.light * counts_per_light * share + rounding(first_element + point, pixel)));
    }
  }
}
#endif
