// The translucent fragments of a picture, as kernels have them.
//
// The buffer has FRAGMENT_SLOTS planes, each with an element for each pixel, in the order of a Layer. An
// element is the bits of a depth in window space, and a colour as compositor/fragments.glsl packs it. A
// pixel's fragments run from front to back, up to the first whose depth is NO_FRAGMENT.

#ifndef TANDEM_FRAGMENTS_CL
#define TANDEM_FRAGMENTS_CL

#include "rays.cl"

#define NO_FRAGMENT UINT_MAX

// `light` is premultiplied.
uint pack_fragment(float4 light) {
  const float alpha = clamp(light.w, 1e-20f, 1.0f);
  const float3 color = to_srgb(light.xyz / alpha);
  return as_uint(convert_uchar4_sat_rte((float4)(color, asin(sqrt(alpha)) * M_2_PI_F) * 255.0f));
}

float4 unpack_fragment(uint bits) {
  const float4 color = convert_float4(as_uchar4(bits)) / 255.0f;
  const float3 linear =
      select(powr((color.xyz + 0.055f) / 1.055f, 2.4f), color.xyz / 12.92f, color.xyz <= 0.04045f);
  return (float4)(linear, 1.0f) * (0.5f - 0.5f * cospi(color.w));
}

// How many elements lie between a pixel's slots.
size_t plane_size(const CastView* view) { return (size_t)view->size.x * view->size.y; }

// The distance along the view axis of a pixel's fragment number `slot`, or infinity if it has none.
// `fragments` points to the pixel's first, and so it does below.
float fragment_distance(const CastView* view, global const uint2* fragments, uint slot) {
  const uint bits = slot < FRAGMENT_SLOTS ? fragments[slot * plane_size(view)].x : NO_FRAGMENT;
  return bits == NO_FRAGMENT ? INFINITY : distance_of(view, as_float(bits));
}

// Puts the fragments that are nearer than `limit`, and not yet taken, behind `light`.
float4 take_fragments(const CastView* view, global const uint2* fragments, global Passage* passage,
                      float4 light, float limit) {
  uint slot = passage->taken;
  for (; fragment_distance(view, fragments, slot) < limit; ++slot)
    light += (1.0f - light.w) * unpack_fragment(fragments[slot * plane_size(view)].y);
  passage->taken = slot;
  return light;
}

bool is_in_front(uint2 a, uint2 b) { return a.x < b.x || (a.x == b.x && a.y > b.y); }

// Sorts premultiplied light in among a pixel's fragments. The last slot merges whatever does not fit before
// it.
void add_fragment(const CastView* view, global uint2* fragments, global Passage* passage, float distance,
                  float4 light) {
  uint2 added = (uint2)(as_uint(window_depth_of(view, distance)), pack_fragment(light));
  if (added.y >> 24 == 0) return;
  passage->surfaces += view->surface;
  for (uint slot = 0; slot < FRAGMENT_SLOTS; ++slot, fragments += plane_size(view)) {
    const uint2 held = *fragments;
    const uint2 front = is_in_front(added, held) ? added : held;
    added = is_in_front(added, held) ? held : added;
    *fragments = front;
    if (held.x == NO_FRAGMENT) {
      if (slot < EXACT_FRAGMENTS) fragments[plane_size(view)] = (uint2)(NO_FRAGMENT, 0);
      return;
    }
    if (slot == EXACT_FRAGMENTS) {
      const float4 nearer = unpack_fragment(front.y);
      *fragments = (uint2)(front.x, pack_fragment(nearer + (1.0f - nearer.w) * unpack_fragment(added.y)));
    }
  }
}

#endif
