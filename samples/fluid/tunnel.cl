// Computes what the wind tunnel shows of the flow, and packs it for the history. The host defines NX, NY and
// NZ.

#define SIZE ((float3)(NX, NY, NZ))

float3 velocity_in(const global float4* flow, int x, int y, int z) {
  return flow[clamp(x, 0, NX - 1) + NX * (clamp(y, 0, NY - 1) + NY * clamp(z, 0, NZ - 1))].xyz;
}

float3 velocity_at(const global float4* flow, float3 position) {
  const float3 corner = floor(position - 0.5f);
  const float3 share = position - 0.5f - corner;
  const int3 at = convert_int3(corner);
  float3 sum = 0;
  for (int k = 0; k < 8; ++k) {
    const int3 step = (int3)(k & 1, k >> 1 & 1, k >> 2);
    const float3 weight = mix(1 - share, share, convert_float3(step));
    sum += weight.x * weight.y * weight.z * velocity_in(flow, at.x + step.x, at.y + step.y, at.z + step.z);
  }
  return sum;
}

// Records two bytes for each cell. The first is how much rotation outweighs strain (the root of the Q
// criterion), which picks out vortices but not the shear along walls. The second is the speed.
kernel void record_field(const global float4* flow, float full_swirl, float full_speed,
                         global uchar2* field) {
  const int x = get_global_id(0), y = get_global_id(1), z = get_global_id(2);
  if (x >= NX || y >= NY) return;
  const float3 east = velocity_in(flow, x + 1, y, z), west = velocity_in(flow, x - 1, y, z);
  const float3 above = velocity_in(flow, x, y + 1, z), below = velocity_in(flow, x, y - 1, z);
  const float3 front = velocity_in(flow, x, y, z + 1), back = velocity_in(flow, x, y, z - 1);
  const float3 dx = 0.5f * (east - west), dy = 0.5f * (above - below), dz = 0.5f * (front - back);
  const float q = -0.5f * (dx.x * dx.x + dy.y * dy.y + dz.z * dz.z) - dx.y * dy.x - dx.z * dz.x - dy.z * dz.y;
  // Vortices are hidden near the tunnel's walls, and next to the obstacle, where its stair-stepped surface
  // makes false ones. The obstacle's cells are recognised by their zero velocity.
  const bool is_by_wall = min(min(x, y), z) < 3 || x >= NX - 4 || y >= NY - 3 || z >= NZ - 3;
  const bool is_by_solid =
      east.x == 0 || west.x == 0 || above.x == 0 || below.x == 0 || front.x == 0 || back.x == 0;
  const float swirl = is_by_wall || is_by_solid ? 0 : sqrt(fmax(q, 0.0f));
  const float2 shown = (float2)(swirl / full_swirl, length(velocity_in(flow, x, y, z)) / full_speed);
  field[x + NX * (y + NY * z)] = convert_uchar2_sat_rte(255 * shown);
}

kernel void show_field(const global uchar2* field, float full_speed, global float* swirl,
                       global float* speed) {
  const size_t i = get_global_id(0);
  const float2 shown = convert_float2(field[i]) * (float2)(1, full_speed) / 255;
  swirl[i] = shown.x;
  speed[i] = shown.y;
}

// A mote, or particle, of smoke is (x, y, z, age), with its age as a fraction of its lifetime. Each nozzle of
// the rake has its own motes. Their ages are evenly spread, so together they draw a streak line. A mote with
// a negative age has not left its nozzle yet.
kernel void blow_smoke(global float4* motes, const global float4* flow, float4 rake_middle, float2 rake_size,
                       int2 nozzles, float steps, float ageing, int restart) {
  const uint i = get_global_id(0);
  const int nozzle = i % (nozzles.x * nozzles.y);
  const float2 across =
      ((float2)(nozzle % nozzles.x, nozzle / nozzles.x) + 0.5f) / convert_float2(nozzles) - 0.5f;
  const float3 origin = rake_middle.xyz + (float3)(0, across.y * rake_size.y, across.x * rake_size.x);

  float4 mote = restart ? (float4)(origin, -(float)i / get_global_size(0)) : motes[i];
  const float before = mote.w;
  mote.w += ageing;
  if (mote.w >= 1) mote.w -= 1;
  if (before <= 0 || mote.w < before) {
    // The mote left its nozzle during these steps, so it flies for only part of them.
    mote.xyz = origin;
    steps *= fmax(mote.w, 0.0f) / ageing;
  }
  const float3 halfway = mote.xyz + 0.5f * steps * velocity_at(flow, mote.xyz);
  mote.xyz = clamp(mote.xyz + steps * velocity_at(flow, halfway), (float3)(0), SIZE);
  motes[i] = mote;
}

// Records eight bytes for each mote: its position and its brightness. It fades in at the nozzle, and out at
// the tunnel's end.
kernel void record_smoke(const global float4* motes, global ushort4* smoke) {
  const float4 mote = motes[get_global_id(0)];
  const float light = clamp(40 * mote.w, 0.0f, 1.0f) * clamp(8 * (0.97f - mote.x / NX), 0.0f, 1.0f) *
                      clamp(8 - 8 * mote.w, 0.0f, 1.0f);
  smoke[get_global_id(0)] = convert_ushort4_sat_rte(65535 * (float4)(mote.xyz / SIZE, light));
}

kernel void show_smoke(const global ushort4* smoke, float4 color, global float4* positions,
                       global uchar4* colors) {
  const size_t i = get_global_id(0);
  const float4 mote = convert_float4(smoke[i]) / 65535;
  positions[i] = (float4)(mote.xyz * SIZE, 1);
  colors[i] = convert_uchar4_sat_rte(255 * (float4)(color.xyz, mote.w));
}
