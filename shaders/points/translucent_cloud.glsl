// Hands each pixel of a cloud's opaque Layer to the compositor, as a translucent fragment.

#if defined(VERTEX_STAGE)
#include "../passes/covering_triangle.glsl"

#else
#include "../compositor/opaque_layer.glsl"
#include <tandem/output.glsl>

uniform float opacity;

void main() {
  ivec2 pixel = ivec2(gl_FragCoord.xy - view.origin);
  float depth = depth_at(pixel);
  if (depth < 1.0) show_at(vec4(light_at(pixel, depth), opacity), depth, 1.0);
}
#endif
