// Starts a viewport afresh with the depth of a combined opaque layer, if it HAS_LAYER. With SHOWS_LAYER the scene gets that
// layer over the background, and without it the scene is clear.

#if defined(COMPUTE_STAGE)
#include "../passes/scene_pass.glsl"
#include "fragments.glsl"
#include "packed_layer.glsl"

uniform vec4 background;

float depth_at(ivec2 at) {
  uvec2 fragment = load_fragment(max(at, 0));
  return (fragment.x & eye_dome_bit) != 0u ? opaque_depth(fragment) : 1.0;
}

#include "../compositor/eye_dome.glsl"

bool is_break_before(ivec2 next, float depth) { return is_break(depth, opaque_depth(load_fragment(next))); }

void main() {
  if (!is_in_viewport()) return;
  uvec2 fragment = HAS_LAYER != 0 ? load_fragment(pixel()) : uvec2(0);
  float depth = opaque_depth(fragment);
  vec4 light = opaque_light(fragment);
  if (EYE_DOME != 0 && (fragment.x & eye_dome_bit) != 0u) light.rgb *= dome_light(pixel(), depth);
  imageStore(scene, scene_texel(), SHOWS_LAYER != 0 ? light + (1.0 - light.a) * background : vec4(0));
  imageStore(depth_map, scene_texel(), vec4(depth));
  if (MARKS_EDGES == 0) return;
  // The word stays clear of the four bits that translucent layers add to.
  uint word = SHOWS_LAYER != 0 ? opaque_surface(fragment) << 16 : 0u;
  if (word != 0u) {
    word |= (is_break_before(pixel() + ivec2(1, 0), depth) ? 1u : 0u) |
            (is_break_before(pixel() + ivec2(0, 1), depth) ? 2u : 0u);
  }
  imageStore(surfaces, ivec3(scene_texel(), 0), uvec4(word));
}
#endif
