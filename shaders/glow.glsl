// Points as Gaussian spots whose light adds up.

#include "paint.glsl"

const float sigmas_in_radius = 2.5;

#if defined(VERTEX_STAGE)
#include "point_input.glsl"

uniform float brightness;
out Spot { flat vec3 light; flat vec3 centre_and_sigma; } spot;

void main() {
  vec4 eye_position = view.world_to_eye * vec4(position, 1.0);
  gl_Position = view.eye_to_clip * eye_position;

  // A spot under a pixel wide is drawn wider and dimmer, so that its light neither flickers nor depends on
  // the picture's size. One that nears the eye stops growing.
  float true_sigma = max(point_radius(eye_position.xyz) / pixel_size(eye_position.xyz), 0.0) / sigmas_in_radius;
  float sigma = clamp(true_sigma, 0.6, 48.0);
  float dimming = min(true_sigma / sigma, 1.0);
  vec4 color = paint_end(paint_begin(paint_input));
  spot.light = color.rgb * color.a * brightness * dimming * dimming;
  spot.centre_and_sigma = vec3(clip_to_window(gl_Position).xy, sigma);
  gl_PointSize = 2.0 * sigmas_in_radius * sigma;
}

#else
in Spot { flat vec3 light; flat vec3 centre_and_sigma; } spot;
out vec4 color;

void main() {
  vec2 offset = (gl_FragCoord.xy - spot.centre_and_sigma.xy) / spot.centre_and_sigma.z;
  const float at_edge = exp(-0.5 * sigmas_in_radius * sigmas_in_radius);
  color = vec4(spot.light * max(exp(-0.5 * dot(offset, offset)) - at_edge, 0.0) / (1.0 - at_edge), 0.0);
}
#endif
