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

int table_index(float position) { return (int)clamp(position, 0.0f, TABLE_SIZE - 1.0f); }

#endif
