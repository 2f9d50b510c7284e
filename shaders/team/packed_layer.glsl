// Writes and reads a PackedLayer of tandem/engine/detail/packed_layer.hpp, for a shader that includes pixel_pass.glsl. A
// row of its work group is one run. A fragment of zeros stands for none.

layout(binding = 1, rg32ui) uniform uimageBuffer layer;
uniform ivec2 layer_size;

int runs_in_row() { return (layer_size.x + 31) / 32; }

int run_of(ivec2 at) { return at.y * runs_in_row() + at.x / 32; }

int fragment_index(ivec2 at, int plane, uint mask) {
  int before = bitCount(mask & (1u << at.x % 32) - 1u);
  return runs_in_row() * layer_size.y * (1 + 32 * plane) + 32 * run_of(at) + before;
}

uvec2 load_fragment(ivec2 at) {
  at = min(at, layer_size - 1);
  uint mask = imageLoad(layer, run_of(at)).x;
  return (mask >> at.x % 32 & 1u) != 0u ? imageLoad(layer, fragment_index(at, 0, mask)).xy : uvec2(0);
}

shared uint run_masks[8][2];

// Every invocation must call it, even one that lies outside the layer.
void store_fragments(uvec2 first, uvec2 second) {
  uvec2 place = gl_LocalInvocationID.xy;
  if (place.x < 2u) run_masks[place.y][place.x] = 0u;
  barrier();
  if (first != uvec2(0)) atomicOr(run_masks[place.y][0], 1u << place.x);
  if (second != uvec2(0)) atomicOr(run_masks[place.y][1], 1u << place.x);
  barrier();
  uvec2 masks = uvec2(run_masks[place.y][0], run_masks[place.y][1]);
  if (place.x == 0u && pixel().y < layer_size.y) imageStore(layer, run_of(pixel()), uvec4(masks, 0, 0));
  if (first != uvec2(0)) imageStore(layer, fragment_index(pixel(), 0, masks.x), uvec4(first, 0, 0));
  if (second != uvec2(0)) imageStore(layer, fragment_index(pixel(), 1, masks.y), uvec4(second, 0, 0));
}
