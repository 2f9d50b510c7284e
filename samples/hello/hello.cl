// Points carried along Aizawa's strange attractor. Each is (x, y, z, speed), with y up.

float3 velocity(float3 p, float twist) {
  const float lift = p.y - 0.7f;
  const float rise = 0.6f + 0.95f * p.y - p.y * p.y * p.y / 3.0f - dot(p.xz, p.xz) * (1.0f + 0.25f * p.y) +
                     0.1f * p.y * p.x * p.x * p.x;
  return (float3)(lift * p.x - twist * p.z, rise, twist * p.x + lift * p.z);
}

// One step of the midpoint method.
float4 advance(float3 p, float twist, float dt) {
  const float3 v = velocity(p + 0.5f * dt * velocity(p, twist), twist);
  return (float4)(p + dt * v, length(v));
}

// Strings the points along a few paths, by starting many at one place and carrying each a little further.
kernel void scatter(global float4* points, float twist) {
  const float paths = 40.0f * get_global_id(0) / get_global_size(0);
  const float path = floor(paths);
  float4 p = (float4)(0.1f + 0.004f * path, 0.02f * path, 0.0f, 0.0f);
  for (int step = 0; step < 300; ++step) p = advance(p.xyz, twist, (4.0f + 9.0f * (paths - path)) / 300);
  points[get_global_id(0)] = p;
}

kernel void flow(global float4* points, float twist, float dt) {
  const size_t i = get_global_id(0);
  points[i] = advance(points[i].xyz, twist, 0.3f * dt);
}
