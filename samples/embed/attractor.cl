// Particles that follow Aizawa's equations, which wind them around a sphere and up through its axis.

float random_unit(uint seed) {
  seed = (seed ^ (seed >> 16)) * 0x7feb352du;
  seed = (seed ^ (seed >> 15)) * 0x846ca68bu;
  return (seed >> 8) / 16777216.0f;
}

float3 flow(float3 p) {
  const float lift = 0.6f + 0.95f * p.z - p.z * p.z * p.z / 3 - dot(p.xy, p.xy) * (1 + 0.25f * p.z) +
                     0.1f * p.z * p.x * p.x * p.x;
  return (float3)((p.z - 0.7f) * p.x - 3.5f * p.y, 3.5f * p.x + (p.z - 0.7f) * p.y, lift);
}

float3 step_along(float3 p, float dt) { return p + dt * flow(p + dt / 2 * flow(p)); }

// Spreads the particles along about a hundred trajectories, so that they look like threads.
kernel void scatter(global float4* positions) {
  const uint i = get_global_id(0);
  const uint thread = i % 120;
  float3 p = (float3)(random_unit(3 * thread + 1), random_unit(3 * thread + 2), random_unit(3 * thread + 3));
  p = p * (float3)(1, 1, 1.5f) - (float3)(0.5f, 0.5f, 0);
  const int settle = 250 + (int)(300 * random_unit(thread + 5000));
  for (int n = 0; n < settle; ++n) p = step_along(p, 0.04f);
  const float ahead = 100.0f * i / get_global_size(0);
  for (int n = 0; n < (int)ahead; ++n) p = step_along(p, 0.04f);
  positions[i] = (float4)(step_along(p, 0.04f * (ahead - floor(ahead))), 0);
}

// A vertex is a position and a speed.
kernel void advance(global float4* positions, global float4* vertices, float dt) {
  const uint i = get_global_id(0);
  const float3 p = step_along(positions[i].xyz, dt);
  positions[i] = (float4)(p, 0);
  vertices[i] = (float4)(p, length(flow(p)));
}
