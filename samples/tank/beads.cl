// Beads of RADIUS that fall in a tank from the origin to TANK, and push one another like damped springs. Each
// has a mass of 1.

#define GRAVITY 9.81f
#define STIFFNESS (60.0f / (RADIUS * RADIUS))
#define CELLS convert_int3(TANK / (2.0f * RADIUS))
// A cell is a little wider than a bead, so it never holds more than this many.
#define CELL_ROOM 8

int3 cell_of(float3 p) { return clamp(convert_int3(p / TANK * convert_float3(CELLS)), (int3)0, CELLS - 1); }

int index_of(int3 cell) { return (cell.z * CELLS.y + cell.y) * CELLS.x + cell.x; }

// Stacks the beads against the left wall, a little out of line.
kernel void stack(global float4* positions, global float4* velocities) {
  const int i = get_global_id(0);
  const int rows = (int)(TANK.z / (2.1f * RADIUS));
  const int columns = (int)(0.3f * TANK.x / (2.1f * RADIUS));
  const float3 place = (float3)(i % columns, i / columns / rows, i / columns % rows);
  positions[i] =
      (float4)(RADIUS * (1.05f + 2.1f * place + 0.04f * sin(i * (float3)(1.3f, 2.9f, 5.3f))), 1.0f);
  velocities[i] = 0.0f;
}

kernel void move(global float4* positions, global const float4* velocities, global int* counts,
                 global int* members, float dt) {
  const int i = get_global_id(0);
  positions[i] += dt * velocities[i];
  const int cell = index_of(cell_of(positions[i].xyz));
  const int slot = atomic_inc(counts + cell);
  if (slot < CELL_ROOM) members[cell * CELL_ROOM + slot] = i;
}

// `energies` gets the kinetic and the gravitational energy of each bead.
kernel void push(global const float4* positions, global const float4* velocities, global const int* counts,
                 global const int* members, global float4* next_velocities, global float2* energies,
                 float damping, float dt) {
  const int i = get_global_id(0);
  const float3 p = positions[i].xyz;
  const float3 v = velocities[i].xyz;
  const int3 low = max(cell_of(p) - 1, (int3)0);
  const int3 size = min(cell_of(p) + 2, CELLS) - low;

  // The members of a cell come in any order. Summing their pushes as integers makes every run the same.
  const float counts_per_speed = 1e7f;
  int3 kick = 0;
  for (int c = 0; c < size.x * size.y * size.z; ++c) {
    const int cell = index_of(low + (int3)(c % size.x, c / size.x % size.y, c / size.x / size.y));
    for (int slot = 0; slot < min(counts[cell], CELL_ROOM); ++slot) {
      const int other = members[cell * CELL_ROOM + slot];
      const float3 apart = p - positions[other].xyz;
      const float overlap = 2.0f * RADIUS - length(apart);
      if (other == i || overlap <= 0.0f) continue;
      const float3 normal = normalize(apart);
      const float force =
          STIFFNESS * overlap - damping * sqrt(STIFFNESS) * dot(v - velocities[other].xyz, normal);
      kick += convert_int3_sat_rte(force * normal * dt * counts_per_speed);
    }
  }
  const float3 walls = STIFFNESS * (fmax(RADIUS - p, 0.0f) - fmax(p + RADIUS - TANK, 0.0f));
  const float3 next = v + convert_float3(kick) / counts_per_speed + dt * (walls - (float3)(0, GRAVITY, 0));
  next_velocities[i] = (float4)(next, 0.0f);
  energies[i] = (float2)(0.5f * dot(next, next), GRAVITY * p.y);
}
