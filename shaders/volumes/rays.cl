// What the kernels that cast rays and those that show the result agree on.

#ifndef TANDEM_RAYS_CL
#define TANDEM_RAYS_CL

#include "types.h"

#define LIGHT_STEP (1.0f / 65535.0f)

float4 light_of(RayState state) {
  return convert_float4(as_ushort4((uint2)(state.light[0], state.light[1]))) * LIGHT_STEP;
}

RayState ray_state(float4 light, float depth) {
  const uint2 packed = as_uint2(convert_ushort4_sat_rte(light * 65535.0f));
  const RayState state = {{packed.x, packed.y}, depth};
  return state;
}

// What a pixel of a slice has gathered. With no samples, a sum other than zero stands for a missing voxel.
typedef struct {
  long sum;
  uint count;
} SliceSamples;

#define SLICE_STEPS_PER_ENTRY 16.0f

SliceSamples slice_samples_of(RayState state) {
  const SliceSamples samples = {upsample(as_int(state.light[1]), state.light[0]) >> SLICE_COUNT_BITS,
                                state.light[0] & SLICE_COUNT_MASK};
  return samples;
}

RayState slice_state(SliceSamples samples, float depth) {
  const ulong bits = as_ulong(samples.sum) << SLICE_COUNT_BITS | samples.count;
  const RayState state = {{(uint)bits, (uint)(bits >> 32)}, depth};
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
  float position = as_float(state.light[0]);
  if (mode == MODE_SLICE) {
    const SliceSamples samples = slice_samples_of(state);
    position =
        samples.count > 0 ? (float)(samples.sum / samples.count) / SLICE_STEPS_PER_ENTRY : NAN_POSITION;
  }
  const float4 entry = table[index_or_nan(position)];
  const bool is_met = mode == MODE_SLICE ? (state.light[0] | state.light[1]) != 0 : position > 0.0f;
  return (float4)(entry.xyz, 1.0f) * (is_met ? entry.w : 0.0f);
}

#endif
