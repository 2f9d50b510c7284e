// What the kernels that cast rays and those that show the result agree on.

#ifndef TANDEM_RAYS_CL
#define TANDEM_RAYS_CL

#include "types.h"

float4 light_of(RayState state) {
  return convert_float4(as_ushort4((uint2)(state.light[0], state.light[1]))) / 65535.0f;
}

RayState ray_state(float4 light, float depth) {
  const uint2 packed = as_uint2(convert_ushort4_sat_rte(light * 65535.0f));
  const RayState state = {{packed.x, packed.y}, depth};
  return state;
}

// One term of a checksum. The sum depends on each value and its place, but not on the order of the additions.
uint checksum_term(float value, uint place) {
  const uint mixed = (as_uint(value) ^ place * 0x9E3779B9u) * 0x85EBCA6Bu;
  return (mixed ^ mixed >> 15) * 0xC2B2AE35u;
}

float3 to_srgb(float3 light) {
  return select(1.055f * powr(fmax(light, 0.0f), 1.0f / 2.4f) - 0.055f, 12.92f * light, light < 0.0031308f);
}

// These two convert between a depth in window space and a distance along the view axis.
float distance_of(const CastView* view, float depth) {
  const float4 to = view->linearize;
  return (to.x + to.y * depth) / (to.z + to.w * depth);
}

float window_depth_of(const CastView* view, float distance) {
  const float4 to = view->linearize;
  return fmax((to.z * distance - to.x) / (to.y - to.w * distance), 1e-30f);
}

// The index of a ray's state, and that of the pixel in its middle.
uint ray_index(const CastView* view, int2 ray) { return ray.y * view->size.x + ray.x; }

uint pixel_index(const CastView* view, int2 ray) {
  return ray_index(view, min(ray * view->pixel_stride + view->pixel_stride / 2, view->size - 1));
}

// The position in the table of a missing voxel that is to be shown. No number has it.
#define NAN_POSITION 0x1p120f

int table_index(float position) { return (int)clamp(position, 0.0f, (float)OVER_ENTRY); }

int index_or_nan(float position) { return position == NAN_POSITION ? NAN_ENTRY : table_index(position); }

// The premultiplied light of a finished ray.
float4 shown_light(RayState state, int mode, global const float4* table) {
  if (mode == MODE_BLEND || mode == MODE_SURFACE) return light_of(state);
  const float position = as_float(state.light[0]);
  const float4 entry = table[index_or_nan(position)];
  const bool is_met = position > 0.0f || state.light[1] > 0;
  return (float4)(entry.xyz, 1.0f) * (is_met ? entry.w : 0.0f);
}

#endif
