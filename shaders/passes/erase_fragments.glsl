// Empties the slots of a viewport's fragments.

#if defined(COMPUTE_STAGE)
#include "../compositor/fragments.glsl"
#include "scene_pass.glsl"

void main() {
  if (!is_in_viewport()) return;
  for (int word = 0; word < FRAGMENT_WORDS; ++word)
    imageStore(fragments, ivec3(scene_texel(), word), uvec4(word < first_color ? no_fragment : 0u));
}
#endif
