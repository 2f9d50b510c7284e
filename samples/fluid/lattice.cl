// The lattice Boltzmann method, in lattice units. A step moves 153 bytes a cell: 19 floats read, 19 written,
// and the cell's kind.

#include "streaming.cl"

enum { FLUID, SOLID, WIND };

// SIGNED multiplies `value` by a `sign` of -1, 0 or 1. For 0 it gives negative zero, which the compiler can
// drop from a sum.
#define NOTHING ((real)(-0.0f))
#define SIGNED(sign, value) ((sign) > 0 ? (value) : (sign) < 0 ? -(value) : NOTHING)

// Native functions guarantee no accuracy. NVIDIA's are off by a bit or two, but the reciprocal of Intel's CPU
// driver has only 12 bits, which would change the viscosity by a tenth.
#ifdef __NV_CL_C_VERSION
#define RECIPROCAL(x) native_recip(x)
#define ROOT(x) native_sqrt(x)
#else
#define RECIPROCAL(x) (1 / (x))
#define ROOT(x) sqrt(x)
#endif

INLINE uint3 first_cell(void) {
  return (uint3)(get_global_id(0) * LANES, get_global_id(1), get_global_id(2));
}

// The moments of a cell, which are all that the collision needs.
typedef struct {
  real excess;  // density - 1
  real ux, uy, uz;
  real xx, yy, zz, xy, xz, yz;  // the shear stress that equilibrium does not account for, per unit of mass
} Moments;

INLINE Moments read_moments(const global float* f, uint3 at, uint parity) {
  Moments m = {read_slot(f, 0, at, 0, 0, 0),
               NOTHING,
               NOTHING,
               NOTHING,
               NOTHING,
               NOTHING,
               NOTHING,
               NOTHING,
               NOTHING,
               NOTHING};
#define GATHER(pair, x, y, z)                                      \
  {                                                                \
    const real along = read_slot(f, ALONG(pair), at, 0, 0, 0);     \
    const real against = read_slot(f, AGAINST(pair), at, x, y, z); \
    const real sum = along + against;                              \
    const real flux = along - against;                             \
    m.excess += sum;                                               \
    m.ux += SIGNED(x, flux);                                       \
    m.uy += SIGNED(y, flux);                                       \
    m.uz += SIGNED(z, flux);                                       \
    m.xx += SIGNED(x * x, sum);                                    \
    m.yy += SIGNED(y * y, sum);                                    \
    m.zz += SIGNED(z * z, sum);                                    \
    m.xy += SIGNED(x * y, sum);                                    \
    m.xz += SIGNED(x * z, sum);                                    \
    m.yz += SIGNED(y * z, sum);                                    \
  }
  EACH_PAIR(GATHER)
  const real volume = RECIPROCAL(1 + m.excess);
  m.ux *= volume;
  m.uy *= volume;
  m.uz *= volume;
  m.xx = m.xx * volume - m.ux * m.ux;
  m.yy = m.yy * volume - m.uy * m.uy;
  m.zz = m.zz * volume - m.uz * m.uz;
  m.xy = m.xy * volume - m.ux * m.uy;
  m.xz = m.xz * volume - m.ux * m.uz;
  m.yz = m.yz * volume - m.uy * m.uz;
  // Removing the trace of the stress damps sound waves, which would otherwise echo in the tunnel for ever.
  const real pressure = (m.xx + m.yy + m.zz) * (1.0f / 3);
  m.xx -= pressure;
  m.yy -= pressure;
  m.zz -= pressure;
  return m;
}

// The moments in the plane of two axes a and b, each minus its value in still fluid.
typedef struct {
  real ab, aab, abb, aabb;
} PlaneMoments;

// Returns the plane moments of a Gaussian with the velocities `ua` and `ub`, the mean squares `aa` and `bb`,
// and the covariance `ab`.
INLINE PlaneMoments plane_moments(real excess, real ua, real ub, real aa, real bb, real ab) {
  const real density = 1 + excess;
  return (PlaneMoments){
      density * (ab + ua * ub), density * ((aa + 1.0f / 3) * ub + 2 * ab * ua),
      density * ((bb + 1.0f / 3) * ua + 2 * ab * ub),
      excess * (1.0f / 9) + density * ((aa + bb) * (1.0f / 3) + aa * bb + 2 * ab * (ab + 2 * ua * ub))};
}

// Builds the populations from the density, velocity and stress alone, with all higher cumulants zero. Those
// carry no physics, and keeping them is what makes a plain collision unstable at high Reynolds numbers.
// `outgoing` populations go to the slots that the opposite ones came from; others to where they will be read.
INLINE void write_moments(global float* f, uint3 at, uint parity, Moments m, const bool outgoing,
                          lanes writes) {
  const real density = 1 + m.excess;
  const real xx = m.xx + m.ux * m.ux;
  const real yy = m.yy + m.uy * m.uy;
  const real zz = m.zz + m.uz * m.uz;
  const PlaneMoments xy = plane_moments(m.excess, m.ux, m.uy, xx, yy, m.xy);
  const PlaneMoments xz = plane_moments(m.excess, m.ux, m.uz, xx, zz, m.xz);
  const PlaneMoments yz = plane_moments(m.excess, m.uy, m.uz, yy, zz, m.yz);

  // Each pair is its mean, plus or minus half its difference.
  const real third = m.excess * (1.0f / 3);
  // clang-format off
  const real means[9] = {
      0.5f * (third + density * xx - xy.aabb - xz.aabb),
      0.5f * (third + density * yy - xy.aabb - yz.aabb),
      0.5f * (third + density * zz - xz.aabb - yz.aabb),
      0.25f * (xy.aabb + xy.ab), 0.25f * (xy.aabb - xy.ab),
      0.25f * (xz.aabb + xz.ab), 0.25f * (xz.aabb - xz.ab),
      0.25f * (yz.aabb + yz.ab), 0.25f * (yz.aabb - yz.ab)};
  const real halves[9] = {
      0.5f * (density * m.ux - xy.abb - xz.abb),
      0.5f * (density * m.uy - xy.aab - yz.abb),
      0.5f * (density * m.uz - xz.aab - yz.aab),
      0.25f * (xy.abb + xy.aab), 0.25f * (xy.abb - xy.aab),
      0.25f * (xz.abb + xz.aab), 0.25f * (xz.abb - xz.aab),
      0.25f * (yz.abb + yz.aab), 0.25f * (yz.abb - yz.aab)};
  // clang-format on
  // The resting population is the remainder, so that rounding cannot build up in the mass.
  real resting = m.excess;
#define SCATTER(pair, x, y, z)                                                                              \
  write_slot(f, ALONG(pair), at, 0, 0, 0, means[pair] + SIGNED(outgoing ? -1 : 1, halves[pair]), writes);   \
  write_slot(f, AGAINST(pair), at, x, y, z, means[pair] + SIGNED(outgoing ? 1 : -1, halves[pair]), writes); \
  resting -= 2 * means[pair];
  EACH_PAIR(SCATTER)
  write_slot(f, 0, at, 0, 0, 0, resting, writes);
}

// Streams and collides. `tau` is the relaxation time, and `subgrid` is 18 sqrt(2) times Smagorinsky's
// constant squared: where the strain is high, the eddies that the lattice is too coarse for add their
// viscosity.
kernel void advance(global float* f, const global uchar* kinds, uint parity, float tau, float subgrid,
                    float wind, float force) {
  const uint3 at = first_cell();
  if (at.x >= NX) return;
  const lanes kind = TO_LANES(READ(kinds + cell_beside(at, 0, 0, 0)));
  Moments m = read_moments(f, at, parity);

  const real stress =
      ROOT(m.xx * m.xx + m.yy * m.yy + m.zz * m.zz + 2 * (m.xy * m.xy + m.xz * m.xz + m.yz * m.yz));
  const real own = select((real)(1), (real)(0), kind == WIND);
  const real kept = own * (1 - 2 * RECIPROCAL(tau + ROOT(tau * tau + subgrid * stress)));
  // The limit is far above any normal speed of the flow. It only contains the shock wave of an obstacle that
  // is dragged.
  const float limit = 0.4f;
  m = (Moments){own * m.excess,
                own * clamp(m.ux + force, -limit, limit) + (1 - own) * wind,
                own * clamp(m.uy, -limit, limit),
                own * clamp(m.uz, -limit, limit),
                kept * m.xx,
                kept * m.yy,
                kept * m.zz,
                kept * m.xy,
                kept * m.xz,
                kept * m.yz};
  write_moments(f, at, parity, m, true, kind != SOLID);
}

// A flow is (velocity, density) for each cell.
kernel void set_flow(global float* f, const global float4* flow, uint parity) {
  const uint3 at = first_cell();
  if (at.x >= NX) return;
  float excess[LANES], ux[LANES], uy[LANES], uz[LANES];
  for (int lane = 0; lane < LANES; ++lane) {
    const float4 given = flow[cell_beside(at, 0, 0, 0) + lane];
    excess[lane] = given.w - 1;
    ux[lane] = given.x;
    uy[lane] = given.y;
    uz[lane] = given.z;
  }
  write_moments(f, at, parity, (Moments){READ(excess), READ(ux), READ(uy), READ(uz)}, false, (lanes)(-1));
}

kernel void measure_flow(const global float* f, const global uchar* kinds, uint parity, float force,
                         global float4* flow) {
  const uint3 at = first_cell();
  if (at.x >= NX) return;
  const Moments m = read_moments(f, at, parity);
  float excess[LANES], ux[LANES], uy[LANES], uz[LANES];
  WRITE(excess, m.excess);
  WRITE(ux, m.ux + 0.5f * force);  // the force acts over the whole step, so half of it counts at this moment
  WRITE(uy, m.uy);
  WRITE(uz, m.uz);
  for (int lane = 0; lane < LANES; ++lane) {
    const uint cell = cell_beside(at, 0, 0, 0) + lane;
    flow[cell] = kinds[cell] == SOLID ? (float4)(0, 0, 0, 1)
                                      : (float4)(ux[lane], uy[lane], uz[lane], 1 + excess[lane]);
  }
}

// Sets the tunnel's faces to steady wind, and makes the cells of `mask` solid. The mask's corner is at
// `corner`.
kernel void place_obstacle(global float* f, global uchar* kinds, uint parity, const global uchar* mask,
                           int4 corner, int4 size) {
  const uint3 first = first_cell();
  if (first.x >= NX) return;
  int is_freed[LANES];
  for (int lane = 0; lane < LANES; ++lane) {
    const uint3 at = first + (uint3)(lane, 0, 0);
    const int3 within = convert_int3(at) - corner.xyz;
    const bool is_wall = any(at == 0) || any(at == (uint3)(NX, NY, NZ) - 1);
    const bool is_solid = all(within >= 0) && all(within < size.xyz) &&
                          mask[within.x + size.x * (within.y + size.y * within.z)];
    global uchar* kind = kinds + cell_beside(at, 0, 0, 0);
    is_freed[lane] = *kind == SOLID && (is_wall || !is_solid);
    *kind = is_wall ? WIND : is_solid ? SOLID : FLUID;
  }
  // A cell that the obstacle has left starts from rest.
  write_moments(f, first, parity, (Moments){(real)(0)}, false, READ(is_freed) != 0);
}

// Adds up the momentum along x that solid cells reflect in one step, with one work item for each cell. The
// sum is in fixed point, because a sum of floats would depend on the order in which the work items run.
kernel void measure_drag(const global float* f, const global uchar* kinds, uint parity, float unit,
                         global int* drag) {
  const uint3 at = (uint3)(get_global_id(0), get_global_id(1), get_global_id(2));
  if (at.x >= NX || kinds[cell_beside(at, 0, 0, 0)] != SOLID) return;
  float momentum = 0;
#define BOUNCE(pair, x, y, z)                                                                 \
  if (x != 0 && kinds[cell_beside(at, -x, -y, -z)] != SOLID) {                                \
    momentum += 2 * f[row_start(ALONG(pair), row_beside(at, 0, 0)) + at.s0];                  \
  }                                                                                           \
  if (x != 0 && kinds[cell_beside(at, x, y, z)] != SOLID) {                                   \
    momentum -= 2 * f[row_start(AGAINST(pair), row_beside(at, y, z)) + beside(at.s0, x, NX)]; \
  }
  EACH_PAIR(BOUNCE)
  if (momentum != 0) atomic_add(drag, convert_int_sat_rte(momentum / unit));
}
