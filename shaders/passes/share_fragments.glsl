// Copies some slots of a viewport's fragments into the buffer that volumes/fragments.cl describes.

#if defined(COMPUTE_STAGE)
#include "../compositor/fragments.glsl"
#include "scene_pass.glsl"

layout(binding = 1, rg32ui) writeonly uniform uimageBuffer copies;
// The first slot, and the one after the last.
uniform ivec2 slots;
uniform int first_texel;

void main() {
  if (!is_in_viewport()) return;
  for (int slot = slots.x; slot < slots.y; ++slot) {
    uvec4 copy = uvec4(fragment_depth(scene_texel(), slot), 0, 0, 0);
    if (copy.x != no_fragment) copy.y = fragment_color(scene_texel(), slot);
    imageStore(copies, first_texel + (slot - slots.x) * int(view.size.x) * int(view.size.y) + index_of(pixel()), copy);
  }
}
#endif
