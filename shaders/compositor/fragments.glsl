// Each pixel's translucent fragments, from front to back.
//
// Everything translucent is drawn twice. The first phase sorts each fragment's depth into the pixel's slots, with a
// chain of atomic minima. The second puts each fragment's colour beside its depth. Colours of equal depth are sorted by
// their bits, and those beyond the exact slots are summed as integers. So the order of arrival leaves no trace.

#include "layers.h"
#include "scene_images.glsl"
#include <tandem/view.glsl>

const uint phase_of_depths = 0u;
const uint no_fragment = 0xFFFFFFFFu;
// The layers of `fragments`: the depths come first, then the colours, then the sums.
const int first_color = FRAGMENT_SLOTS;
const int first_sum = FRAGMENT_SLOTS + EXACT_FRAGMENTS;
const float counts_per_thickness = 8192.0;
const uint greatest_sum = 0x80000000u;
const float quarter_turn = 1.5707963;

// A colour is three sRGB bytes, and a byte of opacity whose steps are finest near 0 and 1. fragments.cl has the same.
uint pack_fragment(vec4 color) {
  color = clamp(color, 0.0, 1.0);
  return packUnorm4x8(vec4(linear_to_srgb(color.rgb), atan(sqrt(color.a), sqrt(1.0 - color.a)) / quarter_turn));
}

// Returns premultiplied light.
vec4 unpack_fragment(uint bits) {
  vec4 color = unpackUnorm4x8(bits);
  return vec4(srgb_to_linear(color.rgb), 1.0) * (0.5 - 0.5 * cos(2.0 * quarter_turn * color.a));
}

uint fragment_depth(ivec2 at, int slot) { return imageLoad(fragments, ivec3(at, slot)).x; }

void sort_depth(ivec2 at, uint depth) {
  if (depth >= fragment_depth(at, EXACT_FRAGMENTS)) return;
  for (int slot = 0; slot < FRAGMENT_SLOTS && depth != no_fragment; ++slot)
    depth = max(depth, imageAtomicMin(fragments, ivec3(at, slot), depth));
}

void sort_color(ivec2 at, uint depth, uint color) {
  for (int slot = 0; slot < EXACT_FRAGMENTS && color != 0u; ++slot) {
    if (fragment_depth(at, slot) == depth)
      color = min(color, imageAtomicMax(fragments, ivec3(at, first_color + slot), color));
  }
}

// The merged fragment lets through exactly what its parts do. Its colour is their mean, weighted by optical thickness.
void merge_color(ivec2 at, vec4 color) {
  color = clamp(color, 0.0, 1.0);
  uvec4 counts = uvec4(vec4(color.rgb, 1.0) * -log(max(1.0 - color.a, 1e-3)) * counts_per_thickness + 0.5);
  for (int i = 0; i < 4; ++i) {
    ivec3 sum = ivec3(at, first_sum + i);
    if (imageLoad(fragments, sum).x < greatest_sum) imageAtomicAdd(fragments, sum, counts[i]);
  }
}

// `color` is linear light that is not premultiplied.
void add_fragment(ivec2 at, float depth, vec4 color) {
  uint packed_color = pack_fragment(color);
  if (!(color.a > 0.0) || packed_color < 0x01000000u) return;
  uint bits = floatBitsToUint(clamp(depth, 1e-30, 1.0));
  if (view.phase == phase_of_depths) {
    sort_depth(at, bits);
    if (view.surface != 0u) imageAtomicAdd(surfaces, ivec3(at, 0), view.surface);
  } else if (bits < fragment_depth(at, EXACT_FRAGMENTS)) {
    sort_color(at, bits, packed_color);
  } else {
    merge_color(at, color);
  }
}

// The packed colour of a slot that holds a fragment, after both phases.
uint fragment_color(ivec2 at, int slot) {
  if (slot < EXACT_FRAGMENTS) return imageLoad(fragments, ivec3(at, first_color + slot)).x;
  vec4 sums;
  for (int i = 0; i < 4; ++i) sums[i] = float(min(imageLoad(fragments, ivec3(at, first_sum + i)).x, greatest_sum));
  return pack_fragment(vec4(sums.rgb / max(sums.a, 1.0), 1.0 - exp(-sums.a / counts_per_thickness)));
}
