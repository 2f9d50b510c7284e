// Packs the glow, or with UNPACKS replaces it with a combined layer.

#if defined(COMPUTE_STAGE)
#include "../passes/pixel_pass.glsl"
#include "fragments.glsl"
#include "packed_layer.glsl"

#if IS_HALF
layout(binding = 0, rgba16f) uniform image2D glow;
#else
layout(binding = 0, rgba32f) uniform image2D glow;
#endif

void main() {
  bool is_inside = all(lessThan(pixel(), layer_size));
#if UNPACKS
  if (is_inside) imageStore(glow, pixel(), vec4(min(glow_light(load_fragment(pixel())), 32768.0), 0.0));
#else
  store_fragments(is_inside ? glow_fragment(imageLoad(glow, pixel()).rgb) : uvec2(0), uvec2(0));
#endif
}
#endif
