uint scramble(uint bits) {
  bits = (bits ^ bits >> 16) * 0x7FEB352Du;
  bits = (bits ^ bits >> 15) * 0x846CA68Bu;
  return bits ^ bits >> 16;
}

// Points at random in the unit cube, each three floats and a bright colour.
kernel void scatter(global uint4* points, uint first) {
  const uint seed = 4 * (first + (uint)get_global_id(0));
  const uint3 bits = (uint3)(scramble(seed), scramble(seed + 1), scramble(seed + 2));
  points[get_global_id(0)] =
      (uint4)(as_uint3(convert_float3(bits) * 0x1p-32f), scramble(seed + 3) | 0xFF808080u);
}
