// Kernels that measure a device's peak arithmetic rate and its peak copy rate.

// Each round has 16 x 64 multiply-adds, in 16 independent chains.
kernel void multiply_add(global float* out, float factor, uint rounds) {
  float16 chains = get_global_id(0) % 7 + (float16)(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15);
  for (uint round = 0; round < rounds; ++round) {
#pragma unroll
    for (int i = 0; i < 64; ++i) chains = chains * factor + 0.5f;
  }
  const float8 halves = chains.lo + chains.hi;
  out[get_global_id(0)] = dot(halves.lo + halves.hi, (float4)(1));
}

kernel void copy(const global uint4* from, global uint4* to) {
  to[get_global_id(0)] = from[get_global_id(0)];
}
