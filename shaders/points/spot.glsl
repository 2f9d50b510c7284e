// A glowing point: a Gaussian spot whose light adds up, behind the depth of the scene.

#include "../arrays/paint.glsl"
#include "../arrays/placement.glsl"
#include "point_radius.glsl"

layout(binding = 1) uniform sampler2D depth_map;
uniform float brightness;

const float sigmas_in_radius = 2.5;

struct Spot {
  vec3 centre;  // As gl_FragCoord counts.
  float sigma;  // In pixels.
  vec3 light;   // In its middle. None if the point cannot be seen.
};

Spot spot_of(vec3 position, vec4 paint_input, float radius_factor) {
  vec4 eye_position = view.world_to_eye * vec4(placed(position), 1.0);
  vec4 clip = view.eye_to_clip * eye_position;
  vec3 centre = clip_to_window(clip);
  // A spot under a pixel wide is drawn wider and dimmer, so that its light neither flickers nor depends on
  // the picture's size. One that nears the eye stops growing.
  float true_sigma = point_radius(radius_factor, eye_position.xyz) / pixel_size(eye_position.xyz) / sigmas_in_radius;
  float sigma = clamp(true_sigma, 0.6, 48.0);
  float dimming = min(true_sigma / sigma, 1.0);
  vec4 color = paint_end(paint_begin(paint_input));
  vec3 light = color.rgb * color.a * brightness * dimming * dimming;
  bool shows = abs(clip.z) <= clip.w && all(lessThan(abs(centre.xy), vec2(1e6))) && true_sigma > 0.0 && !any(isnan(light));
  return Spot(centre, sigma, shows ? clamp(light, 0.0, 1000.0) : vec3(0));
}

// How much of its light a spot gives a pixel, from 0 to 1.
float share_at(Spot spot, ivec2 pixel) {
  const float at_edge = exp(-0.5 * sigmas_in_radius * sigmas_in_radius);
  vec2 offset = (vec2(pixel) + 0.5 - spot.centre.xy) / spot.sigma;
  float share = (exp(-0.5 * dot(offset, offset)) - at_edge) / (1.0 - at_edge);
  return share > 0.0 && spot.centre.z <= texelFetch(depth_map, pixel, 0).r ? share : 0.0;
}
