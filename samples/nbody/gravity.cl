// All-pairs gravity with G = 1. A body is (x, y, z, mass). The host defines GROUP, which is the number of
// work items in a group, and ON_CPU.
//
// The inner loop is limited by instruction issue, so it has as few instructions as possible. Each pair is
// computed once and pulls on both of its bodies, which takes 17 instructions instead of 26. Each work item
// handles eight bodies, so one read of a partner from local memory serves all eight. On a CPU the eight form
// one vector.

// Bodies are processed in blocks of this many. One work-group computes the forces between two blocks.
#define BLOCK (8 * GROUP)

typedef struct {
  float8 x, y, z, w;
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

// Returns `start` plus the dot product of `a` and `b`.
float add_products(float start, float8 a, float8 b) {
#if ON_CPU
  const float4 halves = fma(a.lo, b.lo, a.hi * b.hi);
  const float2 quarters = halves.lo + halves.hi;
  return start + quarters.x + quarters.y;
#else
  start = fma(a.s3, b.s3, fma(a.s2, b.s2, fma(a.s1, b.s1, fma(a.s0, b.s0, start))));
  return fma(a.s7, b.s7, fma(a.s6, b.s6, fma(a.s5, b.s5, fma(a.s4, b.s4, start))));
#endif
}

// Returns the index in a block of a work item's k-th body. Neighbouring work items read neighbouring
// addresses.
uint place(uint k) { return k * GROUP + get_local_id(0); }

// The last block is filled up with bodies that have no mass.
float4 body_at(const global float4* bodies, uint count, uint i) {
  return i < count ? bodies[i] : (float4)(0);
}

Eight load_eight(const global float4* bodies, uint count, uint first) {
  float x[8], y[8], z[8], w[8];
  for (uint k = 0; k < 8; ++k) {
    const float4 body = body_at(bodies, count, first + place(k));
    x[k] = body.x;
    y[k] = body.y;
    z[k] = body.z;
    w[k] = body.w;
  }
  return (Eight){vload8(0, x), vload8(0, y), vload8(0, z), vload8(0, w)};
}

void add_eight(global float4* pulls, uint count, uint first, Eight sum) {
  float x[8], y[8], z[8], w[8];
  vstore8(sum.x, 0, x);
  vstore8(sum.y, 0, y);
  vstore8(sum.z, 0, z);
  vstore8(sum.w, 0, w);
  for (uint k = 0; k < 8; ++k) {
    if (first + place(k) < count) pulls[first + place(k)] += (float4)(x[k], y[k], z[k], w[k]);
  }
}

// Computes the forces between two blocks. With the blocks arranged in a ring, each is paired with the one
// that is `first_distance` further on, plus the group's index in the second dimension. Each value of that
// index has its own two rows of `pulls`, one for each side of the pair. No two groups therefore add to the
// same element, so the sums have a fixed order and need no atomics. A pull is an acceleration and a
// potential.
static inline __attribute__((always_inline)) void meet(const global float4* bodies, uint count,
                                                       float softening_squared, uint first_distance,
                                                       global float4* pulls, local float4* partners,
                                                       local float4* reactions, const bool with_potential) {
  const uint blocks = get_num_groups(0);
  const uint distance = first_distance + get_group_id(1);
  const uint first_own = get_group_id(0) * BLOCK;
  const uint first_partner = (get_group_id(0) + distance) % blocks * BLOCK;

  const Eight own = load_eight(bodies, count, first_own);
  for (uint k = 0; k < 8; ++k) {
    partners[place(k)] = body_at(bodies, count, first_partner + place(k));
    reactions[place(k)] = 0;
  }

  // In each turn the work items take different partners, so that they can add to those in place.
  Eight sum = {0, 0, 0, 0};
  for (uint turn = 0; turn < GROUP; ++turn) {
    barrier(CLK_LOCAL_MEM_FENCE);
#pragma unroll 4
    for (uint k = 0; k < 8; ++k) {
      const uint j = k * GROUP + (get_local_id(0) + turn) % GROUP;
      const float4 other = partners[j];
      const float8 dx = other.x - own.x;
      const float8 dy = other.y - own.y;
      const float8 dz = other.z - own.z;
      const float8 nearness = quick_rsqrt(fma(dz, dz, fma(dy, dy, fma(dx, dx, (float8)softening_squared))));
      const float8 falloff = nearness * nearness * nearness;

      const float8 action = other.w * falloff;
      sum.x = fma(dx, action, sum.x);
      sum.y = fma(dy, action, sum.y);
      sum.z = fma(dz, action, sum.z);
      if (with_potential) sum.w -= other.w * nearness;

      // Reactions get their sign at the end: Intel's CPU compiler gives wrong sums if `own.w` is negated
      // here.
      const float8 reaction = own.w * falloff;
      const float4 before = reactions[j];
      reactions[j] = (float4)(add_products(before.x, dx, reaction), add_products(before.y, dy, reaction),
                              add_products(before.z, dz, reaction),
                              with_potential ? add_products(before.w, own.w, nearness) : before.w);
    }
  }
  barrier(CLK_LOCAL_MEM_FENCE);

  global float4* rows = pulls + 2 * get_group_id(1) * count;
  add_eight(rows, count, first_own, sum);
  // If a block is paired with itself, or with the one straight across the ring, both directions are already
  // computed as actions, so the reactions are not added.
  if (2 * distance % blocks == 0) return;
  for (uint k = 0; k < 8; ++k) {
    if (first_partner + place(k) < count) rows[count + first_partner + place(k)] -= reactions[place(k)];
  }
}

kernel __attribute__((reqd_work_group_size(GROUP, 1, 1))) void attract(const global float4* bodies,
                                                                       uint count, float softening_squared,
                                                                       uint first_distance,
                                                                       global float4* pulls) {
  local float4 partners[BLOCK], reactions[BLOCK];
  meet(bodies, count, softening_squared, first_distance, pulls, partners, reactions, false);
}

kernel __attribute__((reqd_work_group_size(GROUP, 1, 1))) void attract_with_potential(
    const global float4* bodies, uint count, float softening_squared, uint first_distance,
    global float4* pulls) {
  local float4 partners[BLOCK], reactions[BLOCK];
  meet(bodies, count, softening_squared, first_distance, pulls, partners, reactions, true);
}

float4 total_pull(const global float4* pulls, uint rows) {
  float4 sum = 0;
  for (uint row = 0; row < rows; ++row) sum += pulls[row * get_global_size(0) + get_global_id(0)];
  return sum;
}

kernel void drift(global float4* bodies, const global float4* velocities, float dt) {
  bodies[get_global_id(0)].xyz += dt * velocities[get_global_id(0)].xyz;
}

kernel void kick(global float4* velocities, const global float4* pulls, uint rows, float dt) {
  velocities[get_global_id(0)].xyz += dt * total_pull(pulls, rows).xyz;
}

// Each body's kinetic energy, and its half of each pair's potential energy.
kernel void measure(const global float4* bodies, const global float4* velocities, const global float4* pulls,
                    uint rows, float softening, global float* energies) {
  const size_t i = get_global_id(0);
  const float mass = bodies[i].w;
  const float potential = total_pull(pulls, rows).w + mass / softening;  // less its pull on itself
  energies[i] = 0.5f * mass * (dot(velocities[i].xyz, velocities[i].xyz) + potential);
}
