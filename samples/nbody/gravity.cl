// All-pairs gravity with G = 1. A body is (x, y, z, mass). The host defines GROUP, the work items in a group.
//
// The inner loop is bound by instruction issue: a pair takes twelve arithmetic instructions and one
// reciprocal square root. So each work item carries eight bodies, and loading a partner from the tile in
// local memory is shared by eight pairs. On a CPU the eight are one vector.

typedef struct {
  float8 x, y, z, potential;
} Eight;

// NVIDIA's native_rsqrt spends three more instructions on denormals, whatever the compiler is told.
// Other drivers' may be good to only 12 bits.
float8 quick_rsqrt(float8 x) {
#ifdef __NV_CL_C_VERSION
  float lanes[8];
  vstore8(x, 0, lanes);
#pragma unroll
  for (int k = 0; k < 8; ++k) __asm__("rsqrt.approx.ftz.f32 %0, %1;" : "=f"(lanes[k]) : "f"(lanes[k]));
  return vload8(0, lanes);
#else
  return rsqrt(x);
#endif
}

// Lane k of a work item is body `first + k * GROUP`, so that neighbours in a group read neighbours in memory.
size_t first_body(void) { return get_group_id(0) * GROUP * 8 + get_local_id(0); }

Eight load_eight(const global float4* bodies, uint count) {
  float x[8], y[8], z[8];
  for (uint k = 0; k < 8; ++k) {
    const float4 body = bodies[min((uint)first_body() + k * GROUP, count - 1)];
    x[k] = body.x;
    y[k] = body.y;
    z[k] = body.z;
  }
  return (Eight){vload8(0, x), vload8(0, y), vload8(0, z), 0};
}

void store_eight(global float4* pulls, uint count, Eight sum) {
  float x[8], y[8], z[8], potential[8];
  vstore8(sum.x, 0, x);
  vstore8(sum.y, 0, y);
  vstore8(sum.z, 0, z);
  vstore8(sum.potential, 0, potential);
  for (uint k = 0; k < 8; ++k) {
    const size_t i = first_body() + k * GROUP;
    if (i < count) pulls[i] = (float4)(x[k], y[k], z[k], potential[k]);
  }
}

// The partners are split among the groups along the second dimension, which keeps a large device busy with
// few bodies. Each share goes to a row of its own in `pulls`, so the sum has a fixed order and needs no
// atomics.
static inline __attribute__((always_inline)) void pull(const global float4* bodies, uint count,
                                                       float softening_squared, global float4* pulls,
                                                       local float4* tile, const bool with_potential) {
  const Eight own = load_eight(bodies, count);
  Eight sum = {0, 0, 0, 0};
  for (uint start = get_global_id(1) * GROUP; start < count; start += get_global_size(1) * GROUP) {
    const uint j = start + get_local_id(0);
    const float4 partner = j < count ? bodies[j] : (float4)(0);
    barrier(CLK_LOCAL_MEM_FENCE);
    tile[get_local_id(0)] = partner;
    barrier(CLK_LOCAL_MEM_FENCE);
#pragma unroll 16
    for (int k = 0; k < GROUP; ++k) {
      const float4 other = tile[k];
      const float8 dx = other.x - own.x;
      const float8 dy = other.y - own.y;
      const float8 dz = other.z - own.z;
      const float8 nearness = quick_rsqrt(fma(dz, dz, fma(dy, dy, fma(dx, dx, (float8)softening_squared))));
      const float8 depth = other.w * nearness;
      const float8 strength = depth * (nearness * nearness);
      sum.x = fma(dx, strength, sum.x);
      sum.y = fma(dy, strength, sum.y);
      sum.z = fma(dz, strength, sum.z);
      if (with_potential) sum.potential -= depth;
    }
  }
  store_eight(pulls + get_global_id(1) * count, count, sum);
}

kernel __attribute__((reqd_work_group_size(GROUP, 1, 1))) void attract(const global float4* bodies,
                                                                       uint count, float softening_squared,
                                                                       global float4* pulls) {
  local float4 tile[GROUP];
  pull(bodies, count, softening_squared, pulls, tile, false);
}

kernel __attribute__((reqd_work_group_size(GROUP, 1, 1))) void attract_with_potential(
    const global float4* bodies, uint count, float softening_squared, global float4* pulls) {
  local float4 tile[GROUP];
  pull(bodies, count, softening_squared, pulls, tile, true);
}

float4 total_pull(const global float4* pulls, uint shares) {
  float4 sum = 0;
  for (uint share = 0; share < shares; ++share) sum += pulls[share * get_global_size(0) + get_global_id(0)];
  return sum;
}

kernel void drift(global float4* bodies, const global float4* velocities, float dt) {
  bodies[get_global_id(0)].xyz += dt * velocities[get_global_id(0)].xyz;
}

kernel void kick(global float4* velocities, const global float4* pulls, uint shares, float dt) {
  velocities[get_global_id(0)].xyz += dt * total_pull(pulls, shares).xyz;
}

// Each body's kinetic energy, and its half of each pair's potential energy.
kernel void measure(const global float4* bodies, const global float4* velocities, const global float4* pulls,
                    uint shares, float softening, global float* energies) {
  const size_t i = get_global_id(0);
  const float mass = bodies[i].w;
  const float potential = total_pull(pulls, shares).w + mass / softening;  // less its pull on itself
  energies[i] = 0.5f * mass * (dot(velocities[i].xyz, velocities[i].xyz) + potential);
}
