// Points as Gaussian spots whose light adds up. A square of SIDE by SIDE invocations draws each one.

#if defined(COMPUTE_STAGE)
#include "attributes.glsl"
#include "glow_counts.glsl"
#include "paint.glsl"
#include "point_radius.glsl"

layout(local_size_x = GROUP) in;
layout(binding = 1) uniform sampler2D depth_map;
uniform float brightness;

const float sigmas_in_radius = 2.5;
const float at_edge = exp(-0.5 * sigmas_in_radius * sigmas_in_radius);

// A count that reaches half its range is put back there, so that it never wraps around to darkness.
void add_light(ivec2 pixel, uvec3 counts) {
  const uint full = 1u << 31;
  uvec3 before;
  for (int i = 0; i < 3; ++i) before[i] = imageAtomicAdd(glow_counts, ivec3(pixel, i), counts[i]);
  if ((before.r | before.g | before.b) < full) return;
  for (int i = 0; i < 3; ++i) {
    if (before[i] >= full) imageAtomicExchange(glow_counts, ivec3(pixel, i), full);
  }
}

// From 0 to 1. Rounding by it keeps the sum of many spots right when each is less than one count.
float rounding(uint spot, ivec2 pixel) {
  return float((spot * 40503u + uint(pixel.x) * 49471u + uint(pixel.y) * 37345u) & 0xFFFFu) / 65536.0;
}

void main() {
  uint spot = gl_GlobalInvocationID.x / (SIDE * SIDE);
  ivec2 lane = ivec2(gl_GlobalInvocationID.x, gl_GlobalInvocationID.x / SIDE) % SIDE;
  if (!has_element(spot)) return;
  vec4 position, paint_input, radius_factor;
  READ_ATTRIBUTE(0, spot, position)
  READ_ATTRIBUTE(1, spot, paint_input)
  READ_ATTRIBUTE(2, spot, radius_factor)
  vec4 eye_position = view.world_to_eye * vec4(position.xyz, 1.0);
  vec4 clip = view.eye_to_clip * eye_position;
  vec3 centre = clip_to_window(clip);
  if (!(abs(clip.z) <= clip.w) || !all(lessThan(abs(centre.xy), vec2(1e6)))) return;

  // A spot under a pixel wide is drawn wider and dimmer, so that its light neither flickers nor depends on
  // the picture's size. One that nears the eye stops growing.
  float true_sigma = point_radius(radius_factor.x, eye_position.xyz) / pixel_size(eye_position.xyz) / sigmas_in_radius;
  if (!(true_sigma > 0.0)) return;
  float sigma = clamp(true_sigma, 0.6, 48.0);
  float dimming = min(true_sigma / sigma, 1.0);
  vec4 color = paint_end(paint_begin(paint_input));
  vec3 light = color.rgb * color.a * brightness * dimming * dimming;
  if (any(isnan(light))) return;
  vec3 peak = clamp(light, 0.0, 1000.0) * counts_per_light / (1.0 - at_edge);

  ivec2 low = ivec2(max(ceil(centre.xy - sigmas_in_radius * sigma - 0.5), view.origin));
  ivec2 high = ivec2(min(floor(centre.xy + sigmas_in_radius * sigma - 0.5), view.origin + view.size - 1.0));
  for (int y = low.y + lane.y; y <= high.y; y += SIDE) {
    for (int x = low.x + lane.x; x <= high.x; x += SIDE) {
      vec2 offset = (vec2(x, y) + 0.5 - centre.xy) / sigma;
      float share = exp(-0.5 * dot(offset, offset)) - at_edge;
      if (share <= 0.0 || centre.z > texelFetch(depth_map, ivec2(x, y), 0).r) continue;
      add_light(ivec2(x, y), uvec3(peak * share + rounding(first_element + spot, ivec2(x, y))));
    }
  }
}
#endif
