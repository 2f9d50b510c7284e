// Turns the counts of glowing light into a texture that can be filtered, and empties them for the next picture.

#if defined(COMPUTE_STAGE)
#include "glow_counts.glsl"
#include "pixel_pass.glsl"

layout(binding = 0, rgba16f) writeonly uniform image2D glow;

void main() {
  vec4 light = vec4(0);
  for (int channel = 0; channel < 3; ++channel) {
    uint count = imageLoad(glow_counts, ivec3(pixel(), channel)).r;
    if (count != 0u) imageStore(glow_counts, ivec3(pixel(), channel), uvec4(0));
    light[channel] = float(count) / counts_per_light;
  }
  imageStore(glow, pixel(), min(light, 32768.0));
}
#endif
